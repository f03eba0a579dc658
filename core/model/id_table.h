// Values by stable id, in chunks that copies share until one of them writes. That makes a snapshot of a design cheap.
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
        if (index >= chunks_.size() || !chunks_[index]) {
            return nullptr;
        }
        const std::optional<Value>& entry = (*chunks_[index])[key.value % chunkSize];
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
    using Chunk = std::array<std::optional<Value>, chunkSize>;

    std::optional<Value>& ownEntry(Key key) {
        const std::size_t index = key.value / chunkSize;
        chunks_.resize(std::max(chunks_.size(), index + 1));
        std::shared_ptr<Chunk>& chunk = chunks_[index];
        if (!chunk) {
            chunk = std::make_shared<Chunk>();
        } else if (std::shared_ptr<Chunk>(chunk).use_count() > 2) {
            // Dropping that temporary owner also orders our write after the reads of a snapshot that another thread let
            // go.
            chunk = std::make_shared<Chunk>(*chunk);
        }
        return (*chunk)[key.value % chunkSize];
    }

    std::vector<std::shared_ptr<Chunk>> chunks_;
    int size_ = 0;
    int next_ = 1;
};

} // namespace railyard
