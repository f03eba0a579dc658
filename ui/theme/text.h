// Passing the core's UTF-8 text to Qt.
#pragma once

#include <QStringList>

#include <filesystem>
#include <string>

namespace railyard {

inline QString toQt(const std::string& text) {
    return QString::fromStdString(text);
}

inline std::filesystem::path toPath(const QString& path) {
    return path.toStdU16String();
}

/// The core writes messages to follow a colon; in the window they stand alone. One that opens with a name is left as it
/// is.
inline QString asSentence(QString message) {
    static const QStringList openers = {"a",  "an", "the", "this",     "these",     "there",  "every",  "another",
                                        "at", "no", "one", "switches", "inference", "tensor", "unknown"};
    if (openers.contains(message.section(' ', 0, 0))) {
        message[0] = message[0].toUpper();
    }
    return message.endsWith('.') ? message : message + '.';
}

} // namespace railyard
