#include "ui/panels/palette.h"

#include "core/catalog/catalog.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QDrag>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QSpinBox>
#include <QStyledItemDelegate>

namespace railyard {
namespace {

enum Role { Summary = Qt::UserRole, ItemIndex };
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
            return;
        }
        const QRect card = option.rect.adjusted(1, 1, -1, -3);
        const bool byKeyboard = option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(byKeyboard ? QPen(theme().accent) : QPen(Qt::NoPen));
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

    void addHeading(const QString& title) { (new QListWidgetItem(title, this))->setFlags(Qt::NoItemFlags); }

    void addEntry(const PaletteItem& entry, const QString& icon, const QString& title, const QString& summary) {
        auto* row = new QListWidgetItem(QIcon(":/icons/" + icon + ".svg"), title, this);
        row->setData(Summary, summary);
        row->setData(Qt::AccessibleDescriptionRole, summary);
        row->setData(ItemIndex, static_cast<int>(entries_.size()));
        entries_.push_back(entry);
    }

    void addParts(const QString& heading, PartKind kind) {
        addHeading(heading);
        for (const Part& part : builtInCatalog().parts) {
            if (part.kind == kind) {
                addEntry({.part = part.id}, toQt(partKinds.of(kind)), toQt(part.name),
                         toQt(summaryOf(part, builtInCatalog())));
            }
        }
    }

    PaletteItem entryOf(const QListWidgetItem& row) const {
        PaletteItem entry = entries_[row.data(ItemIndex).toInt()];
        if (const Part* part = builtInCatalog().findPart(entry.part);
            part != nullptr && part->kind == PartKind::Server) {
            entry.count = count_->value();
        }
        return entry;
    }

protected:
    void startDrag(Qt::DropActions /*actions*/) override {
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

Palette::Palette(QWidget* parent) : QWidget(parent) {
    auto* search = new QLineEdit;
    search->setPlaceholderText(tr("Search parts"));
    search->setAccessibleName(search->placeholderText());
    auto* count = new QSpinBox;
    count->setAccessibleName(tr("Servers per drop"));
    count->setRange(1, mostServersPerDrop);

    list_ = new PaletteList(*count);
    list_->setAccessibleName(tr("Parts"));
    list_->addParts(tr("GPU SERVERS"), PartKind::Server);
    list_->addHeading(tr("RAILS"));
    list_->addEntry({PaletteItem::AllRails}, "rails", tr("All rails"), tr("a leaf for every NIC"));
    list_->addEntry({PaletteItem::Rail}, "rail", tr("Rail"), tr("one NIC a server, one leaf"));
    list_->addEntry({PaletteItem::SpineLayer}, "spines", tr("Spine layer"), tr("choose the ratio"));
    list_->addParts(tr("SWITCHES"), PartKind::Switch);
    list_->addParts(tr("NICS"), PartKind::Nic);
    list_->addParts(tr("OTHER"), PartKind::Gateway);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(10, 10, 8, 4);
    layout->setVerticalSpacing(6);
    layout->addWidget(search, 0, 0, 1, 2);
    layout->addWidget(makeLabel(count->accessibleName(), "caption"), 1, 0);
    layout->addWidget(count, 1, 1);
    layout->addWidget(list_, 2, 0, 1, 2);
    layout->setColumnStretch(0, 1);
    setFixedWidth(228);
    connect(search, &QLineEdit::textChanged, this, &Palette::filter);
    connect(list_, &QListWidget::itemActivated, this, [this](const QListWidgetItem* row) {
        if (row->data(Summary).isValid()) {
            Q_EMIT chosen(list_->entryOf(*row));
        }
    });
}

void Palette::filter(const QString& text) {
    QListWidgetItem* heading = nullptr;
    for (int index = 0; index < list_->count(); ++index) {
        QListWidgetItem* row = list_->item(index);
        if (!row->data(Summary).isValid()) {
            heading = row;
            heading->setHidden(true);
        } else if (heading != nullptr) {
            const QString words = heading->text() + " " + row->text() + " " + row->data(Summary).toString();
            row->setHidden(!words.contains(text.trimmed(), Qt::CaseInsensitive));
            heading->setHidden(heading->isHidden() && row->isHidden());
        }
    }
}

} // namespace railyard
