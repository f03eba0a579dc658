// Where the user's own parts are kept. The window and the command line share the file.
#pragma once

#include <QStandardPaths>

namespace railyard {

inline QString ownPartsPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/railyard/parts.json";
}

} // namespace railyard
