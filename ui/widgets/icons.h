// The icons of resources/icons/, in the colours of whichever theme is in use when they are painted.
#pragma once

#include <QIcon>

namespace railyard {

QIcon themedIcon(const QString& name);

} // namespace railyard
