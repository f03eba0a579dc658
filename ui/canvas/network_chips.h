// The chips over the canvas that choose which network it lays out. They show only where there are several.
#pragma once

#include "ui/document/document.h"

#include <QWidget>

namespace railyard {

class NetworkChips : public QWidget {
    Q_OBJECT

public:
    NetworkChips(Document& document, QWidget* over);

    static QString titleOf(NetworkRole role);
};

} // namespace railyard
