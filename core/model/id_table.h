// Values by stable id, in pages of chunks that copies share until one of them writes. A snapshot of a design, or a
// change to one, then costs about the same however large the design is.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <memory>
#include <optional>
#include <vector>

namespace railyard {

/// Ids count from 1; 0 stands for none.
template <class Tag>
struct Id {
    int value = 0;
    explicit operator bool() const { return value != 0; }
    auto operator<=>(const Id&) const = default;
};

template <class Key, class Value>
class IdTable {
public:
    /// Visits the values in the order of their ids.
    class Iterator {
    public:
        Iterator(const IdTable& table, int id) : table_(&table), id_(id) { skipGaps(); }
        const Value& operator*() const { return *table_->find(Key{id_}); }
        bool operator==(const Iterator&) const = default;
        Iterator& operator++() {
            ++id_;
            skipGaps();
            return *this;
        }

    private:
        void skipGaps() {
            while (id_ < table_->next_ && table_->find(Key{id_}) == nullptr) {
                ++id_;
            }
        }
        const IdTable* table_;
        int id_;
    };

    Iterator begin() const { return {*this, 1}; }
    Iterator end() const { return {*this, next_}; }
    int size() const { return size_; }
    bool empty() const { return size_ == 0; }
    /// Above every id that the table has held.
    Key nextId() const { return Key{next_}; }

    const Value* find(Key key) const {
        const std::size_t index = key.value / chunkSize;
        const Page* page = index / pageSize < pages_.size() ? pages_[index / pageSize].get() : nullptr;
        const Chunk* chunk = page != nullptr ? (*page)[index % pageSize].get() : nullptr;
        if (chunk == nullptr) {
            return nullptr;
        }
        const std::optional<Value>& entry = (*chunk)[key.value % chunkSize];
        return entry ? &*entry : nullptr;
    }

    /// The value to write to, made first if it is absent.
    Value& obtain(Key key) {
        std::optional<Value>& entry = ownEntry(key);
        if (!entry) {
            entry.emplace();
            ++size_;
            next_ = std::max(next_, key.value + 1);
        }
        return *entry;
    }

    void erase(Key key) {
        if (find(key) != nullptr) {
            ownEntry(key).reset();
            --size_;
        }
    }

    bool operator==(const IdTable& other) const {
        for (int id = 1; id < std::max(next_, other.next_); ++id) {
            const Value* mine = find(Key{id});
            const Value* theirs = other.find(Key{id});
            if (mine != theirs && (mine == nullptr || theirs == nullptr || *mine != *theirs)) {
                return false;
            }
        }
        return true;
    }

private:
    static constexpr int chunkSize = 128;
    static constexpr int pageSize = 64;
    using Chunk = std::array<std::optional<Value>, chunkSize>;
    using Page = std::array<std::shared_ptr<Chunk>, pageSize>;

    template <class Shared>
    static Shared& own(std::shared_ptr<Shared>& shared) {
        if (!shared) {
            shared = std::make_shared<Shared>();
        } else if (std::shared_ptr<Shared>(shared).use_count() > 2) {
            // Dropping that temporary owner also orders our write after the reads of a snapshot that another thread let
            // go.
            shared = std::make_shared<Shared>(*shared);
        }
        return *shared;
    }

    std::optional<Value>& ownEntry(Key key) {
        const std::size_t index = key.value / chunkSize;
        pages_.resize(std::max(pages_.size(), index / pageSize + 1));
        return own(own(pages_[index / pageSize])[index % pageSize])[key.value % chunkSize];
    }

    std::vector<std::shared_ptr<Page>> pages_;
    int size_ = 0;
    int next_ = 1;
};

} // namespace railyard
