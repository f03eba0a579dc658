// The chips over the canvas that choose which network it lays out. They show only where there are several, or
// where a device's neighbours are on show and one chip leads back.
#pragma once

#include "ui/document/document.h"

#include <QWidget>

namespace railyard {

class NetworkChips : public QWidget {
    Q_OBJECT

public:
    NetworkChips(Document& document, QWidget* over);
};

} // namespace railyard
