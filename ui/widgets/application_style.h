// Dresses the widgets in the theme: Fusion, a full palette, and resources/style.qss.
#pragma once

class QApplication;

namespace railyard {

void applyTheme(QApplication& application);

} // namespace railyard
