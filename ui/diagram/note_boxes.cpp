#include "ui/diagram/note_boxes.h"

#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QFontMetricsF>

namespace railyard {

std::optional<NoteBox> boxOf(const Note& note, const Diagram& diagram) {
    NoteBox box{note.id, note.kind, {note.at.x, note.at.y, note.width, note.height}, toQt(note.text)};
    // Their positions mean something only in the GPU network's picture.
    if (diagram.arrangement == Diagram::Neighbours ||
        (note.kind != NoteKind::Group && diagram.network != NetworkRole::Gpu)) {
        return std::nullopt;
    }
    if (note.kind == NoteKind::Text) {
        const QRectF words =
            QFontMetricsF(interfaceFont(metrics::notePixels))
                .boundingRect({0, 0, metrics::noteWidth - 2 * metrics::noteMargin, 1e6}, Qt::TextWordWrap, box.text);
        box.rect.setHeight((words.height() + 2 * metrics::noteMargin) * note.width / metrics::noteWidth);
    }
    for (const DeviceId id : note.devices) {
        if (const Node* node = diagram.find(id); node != nullptr && node->tile < 0) {
            box.rect |= node->rect.adjusted(-3, -7, 3, 3);
        }
    }
    return box.rect.isNull() ? std::nullopt : std::optional(box);
}

} // namespace railyard
