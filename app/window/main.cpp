// railyard [FILE]: the window.
#include "app/own_parts.h"
#include "ui/theme/application_style.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    QApplication application(argc, argv);
    QApplication::setOrganizationName("railyard");
    QApplication::setApplicationName("railyard");
    QApplication::setApplicationVersion(RAILYARD_VERSION);
    QCommandLineParser parser;
    parser.setApplicationDescription(QApplication::translate("Main", "A designer for GPU-cluster networks."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("file", QApplication::translate("Main", "A design to open, or a fabric to import."),
                                 "[file]");
    parser.process(application);

    railyard::applyTheme(application);
    railyard::MainWindow window(railyard::ownPartsPath());
    window.show();
    if (parser.positionalArguments().isEmpty()) {
        window.showStartPage();
    } else {
        window.files().open(parser.positionalArguments().front());
    }
    return QApplication::exec();
}
