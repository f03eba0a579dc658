#include "ui/panels/palette.h"

#include "ui/theme/text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"

#include <QDrag>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QSpinBox>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolButton>

#include <limits>

namespace railyard {
namespace {

/// A heading has the number of its rows that show while it is folded, and how many more there are to show.
enum Role { Summary = Qt::UserRole, ItemIndex, Shown, Offer };
constexpr QSize pictureSize(36, 28);

/// A card for each item; a row without a summary is a heading.
class CardDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {180, index.data(Summary).isValid() ? 46 : 27};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto write = [&](const QRect& rect, const QString& text, const QFont& font, const QColor& colour) {
            painter->setFont(font);
            painter->setPen(colour);
            painter->drawText(rect, Qt::AlignVCenter,
                              QFontMetrics(font).elidedText(text, Qt::ElideRight, rect.width()));
        };
        if (!index.data(Summary).isValid()) {
            write(option.rect.adjusted(2, 6, 0, 0), index.data().toString(), interfaceFont(11, QFont::DemiBold),
                  theme().muted);
            painter->setFont(interfaceFont(11));
            painter->setPen(theme().accent);
            painter->drawText(option.rect.adjusted(0, 6, -4, 0), Qt::AlignVCenter | Qt::AlignRight,
                              index.data(Offer).toString());
            return;
        }
        const QRect card = option.rect.adjusted(1, 1, -1, -3);
        const bool byKeyboard = option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(byKeyboard ? theme().accent : (theme().shade == Shade::Light ? theme().border : theme().card));
        painter->setBrush(option.state.testFlag(QStyle::State_MouseOver) ? theme().cardHover : theme().card);
        painter->drawRoundedRect(card, 6, 6);
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, QRect(card.topLeft() + QPoint(8, 7), pictureSize));
        write(card.adjusted(52, 4, -2, -19), index.data().toString(), interfaceFont(13, QFont::Medium), theme().text);
        write(card.adjusted(52, 22, -2, -3), index.data(Summary).toString(), interfaceFont(11), theme().muted);
    }
};

} // namespace

class PaletteList : public QListWidget {
public:
    explicit PaletteList(const QSpinBox& count) : count_(&count) {
        setDragDropMode(DragOnly);
        setMouseTracking(true);
        setVerticalScrollMode(ScrollPerPixel);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setItemDelegate(new CardDelegate(this));
    }

    void empty() {
        clear();
        entries_.clear();
    }

    void addHeading(const QString& title, int shown = std::numeric_limits<int>::max()) {
        auto* row = new QListWidgetItem(title, this);
        row->setFlags(Qt::ItemIsEnabled);
        row->setData(Shown, shown);
    }

    void addEntry(const PaletteItem& entry, const QString& icon, const QString& title, const QString& summary) {
        auto* row = new QListWidgetItem(themedIcon(icon), title, this);
        row->setData(Summary, summary);
        row->setData(Qt::AccessibleDescriptionRole, summary);
        row->setData(ItemIndex, static_cast<int>(entries_.size()));
        entries_.push_back(entry);
    }

    void addPart(const Part& part, const Catalog& catalog) {
        const bool many = part.kind == PartKind::Server && !part.isStorage();
        addEntry({.part = part.id, .count = many ? 0 : 1}, part.isStorage() ? "storage" : toQt(partKinds.of(part.kind)),
                 toQt(part.name), toQt(summaryOf(part, catalog)));
    }

    /// A count of 0 stands for the one that the user has set.
    PaletteItem entryOf(const QListWidgetItem& row) const {
        PaletteItem entry = entries_[row.data(ItemIndex).toInt()];
        entry.count = entry.count == 0 ? count_->value() : entry.count;
        return entry;
    }

protected:
    void startDrag(Qt::DropActions /*actions*/) override {
        if (!currentItem()->data(Summary).isValid()) {
            return;
        }
        auto* drag = new QDrag(this);
        drag->setMimeData(entryOf(*currentItem()).toMimeData());
        drag->setPixmap(currentItem()->icon().pixmap(pictureSize));
        // Beside the pointer, so that it does not hide the target.
        drag->setHotSpot({-14, -14});
        drag->exec(Qt::CopyAction);
    }

private:
    const QSpinBox* count_;
    std::vector<PaletteItem> entries_;
};

Palette::Palette(Document& document, QWidget* parent) : QWidget(parent), document_(&document), search_(new QLineEdit) {
    search_->setPlaceholderText(tr("Search parts"));
    search_->setAccessibleName(search_->placeholderText());
    auto* count = new QSpinBox;
    count->setAccessibleName(tr("Servers per drop"));
    count->setRange(1, mostServersPerDrop);

    list_ = new PaletteList(*count);
    list_->setAccessibleName(tr("Parts"));
    QToolButton* edit = makeButton(tr("Add or edit parts…"), "link");
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(10, 10, 8, 4);
    layout->setVerticalSpacing(6);
    layout->addWidget(search_, 0, 0, 1, 2);
    layout->addWidget(makeLabel(count->accessibleName(), "caption"), 1, 0);
    layout->addWidget(count, 1, 1);
    layout->addWidget(list_, 2, 0, 1, 2);
    layout->addWidget(edit, 3, 0, 1, 2, Qt::AlignLeft);
    layout->setColumnStretch(0, 1);
    setMinimumWidth(200);
    setFocusProxy(search_);
    connect(search_, &QLineEdit::textChanged, this, &Palette::filter);
    connect(search_, &QLineEdit::returnPressed, this, &Palette::takeMatch);
    connect(edit, &QToolButton::clicked, this, &Palette::partsRequested);
    connect(&document, &Document::catalogChanged, this, &Palette::fill);
    connect(list_, &QListWidget::itemActivated, this, [this](const QListWidgetItem* row) {
        if (row->data(Summary).isValid()) {
            Q_EMIT chosen(list_->entryOf(*row));
        }
    });
    connect(list_, &QListWidget::itemClicked, this, [this](const QListWidgetItem* row) {
        if (row->data(Offer).toString().isEmpty()) {
            return;
        }
        if (!unfolded_.removeOne(row->text())) {
            unfolded_.append(row->text());
        }
        filter();
    });
    fill();
}

void Palette::takeMatch() {
    QList<QListWidgetItem*> matches;
    for (int index = 0; index < list_->count(); ++index) {
        QListWidgetItem* row = list_->item(index);
        if (row->isHidden() || !row->data(Summary).isValid()) {
            continue;
        }
        if (row->text().compare(search_->text().trimmed(), Qt::CaseInsensitive) == 0) {
            matches = {row};
            break;
        }
        matches.append(row);
    }
    if (matches.size() == 1) {
        search_->selectAll();
        Q_EMIT chosen(list_->entryOf(*matches.front()));
    } else if (!matches.isEmpty()) {
        list_->setCurrentItem(matches.front());
        list_->setFocus(Qt::TabFocusReason);
    }
}

void Palette::fill() {
    const Catalog& catalog = *document_->catalog();
    const auto isOwn = [](const Part& part) { return builtInCatalog().findPart(part.id) == nullptr; };
    const auto addParts = [&](PartKind kind, bool storage = false) {
        for (const Part& part : catalog.parts) {
            if (part.kind == kind && part.isStorage() == storage && !isOwn(part)) {
                list_->addPart(part, catalog);
            }
        }
    };
    list_->empty();
    list_->addHeading(tr("YOUR PARTS"), 3);
    for (const Part& part : catalog.parts) {
        if (isOwn(part)) {
            list_->addPart(part, catalog);
        }
    }
    list_->addHeading(tr("GPU SERVERS"), 3);
    addParts(PartKind::Server);
    list_->addHeading(tr("RAILS"));
    list_->addEntry({PaletteItem::AllRails}, "rails", tr("All rails"), tr("a leaf for every NIC"));
    list_->addEntry({PaletteItem::Rail}, "rail", tr("Rail"), tr("a leaf for one NIC"));
    list_->addEntry({PaletteItem::SpineLayer}, "spines", tr("Spine layer"), tr("choose the ratio"));
    list_->addHeading(tr("SWITCHES"), 2);
    addParts(PartKind::Switch);
    list_->addHeading(tr("NICS"), 2);
    addParts(PartKind::Nic);
    list_->addHeading(tr("OTHER NETWORKS"));
    addParts(PartKind::Server, true);
    addParts(PartKind::Gateway);
    addParts(PartKind::Outside);
    list_->addEntry({PaletteItem::Management}, "switch", tr("Management"), tr("a network for the BMCs"));
    filter();
}

void Palette::filter() {
    const QString wanted = search_->text().trimmed();
    QListWidgetItem* heading = nullptr;
    int place = 0;
    for (int index = 0; index < list_->count(); ++index) {
        QListWidgetItem* row = list_->item(index);
        if (!row->data(Summary).isValid()) {
            heading = row;
            heading->setHidden(true);
            heading->setData(Offer, QString());
            place = 0;
        } else if (heading != nullptr) {
            const int more = ++place - heading->data(Shown).toInt();
            const bool unfolded = unfolded_.contains(heading->text());
            const QString words = heading->text() + " " + row->text() + " " + row->data(Summary).toString() + " " +
                                  toQt(list_->entryOf(*row).part);
            row->setHidden(wanted.isEmpty() ? more > 0 && !unfolded : !words.contains(wanted, Qt::CaseInsensitive));
            heading->setHidden(heading->isHidden() && row->isHidden());
            if (more > 0 && wanted.isEmpty()) {
                heading->setData(Offer, unfolded ? tr("Fewer") : tr("%1 more").arg(more));
            }
        }
    }
}

} // namespace railyard
