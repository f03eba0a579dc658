#include "ui/window/main_window.h"

#include "ui/lessons/lesson_list.h"
#include "ui/theme/text.h"
#include "ui/window/classroom.h"
#include "ui/window/docks.h"
#include "ui/window/menus.h"
#include "ui/window/start_page.h"

#include <QDropEvent>
#include <QMimeData>

namespace railyard {

MainWindow::MainWindow(Workspace& workspace) : panels_(workspace, *this), presenter_(panels_) {
    new Menus(*this);
    const auto updateTitle = [this] {
        setWindowTitle(files().title() + "[*] – Railyard");
        setWindowModified(files().hasUnsavedWork());
    };
    connect(&files(), &DesignFiles::titleChanged, &panels_, updateTitle);
    connect(&document().undoStack(), &QUndoStack::cleanChanged, &panels_, updateTitle);
    connect(panels_.start, &StartPage::lessonsRequested, this, [this] { showLessons(); });
    connect(panels_.start, &StartPage::tourRequested, this, [this] { openLesson(shippedLessons().front()); });
    connect(&presenter_, &Presenter::pageTurned, this, &MainWindow::turnPage);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    panels_.stages->showStage("fabric");
    updateTitle();
    try {
        workspace.ownParts.load();
    } catch (const Error& error) {
        panels_.questions->showError(tr("Your own parts could not be read.") + "\n" + asSentence(error.what()));
    }
    files().offerRecovery();
}

MainWindow::~MainWindow() {
    // A field that loses the focus as its dialog goes would report its text to an object that is half destroyed.
    for (QWidget* child : findChildren<QWidget*>()) {
        child->blockSignals(true);
    }
}

void MainWindow::showStartPage() {
    playback().stop();
    panels_.start->prepare(document().design().devices().empty() ? QString() : files().title());
    panels_.showEditor(false);
}

void MainWindow::showLessons(const QString& name) {
    auto* list = new LessonList(this);
    list->setAttribute(Qt::WA_DeleteOnClose);
    connect(list, &LessonList::chosen, this, [this](const Lesson& lesson) { openLesson(lesson); });
    list->open();
    if (!name.isEmpty()) {
        list->openFile(name);
    }
}

MainWindow& MainWindow::openLesson(const Lesson& lesson) {
    if (classroom_ == nullptr) {
        classroom_ = std::make_unique<Classroom>(lessonWorkspace_.emplace());
        classroom_->setGeometry(geometry());
        Preferences* const own = &panels_.workspace.preferences;
        for (const auto& [from, to] :
             {std::pair(own, &lessonWorkspace_->preferences), {&lessonWorkspace_->preferences, own}}) {
            connect(from, &Preferences::changed, to, [source = from, target = to](Preference preference) {
                target->set(preference, source->has(preference));
            });
        }
    }
    playback().stop();
    return classroom_->openLesson(lesson);
}

bool MainWindow::isSettled() const {
    // While it plays, the next picture is always on its way.
    const bool isDrawn =
        playback().isPlaying() ? canvas().scene().isDrawn() && !document().isChecking() : canvas().isCurrent();
    return isDrawn && std::ranges::none_of(panels_.tasks(), &BackgroundTask::isRunning);
}

void MainWindow::leave() {
    panels_.docks->remember();
}

void MainWindow::turnPage(int way) {
    way > 0 && panels_.stages->stage().id != "steps" ? playback().togglePlaying() : playback().stop();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    panels_.commitTyping();
    presenter_.setPresenting(false);
    leave();
    event->setAccepted(files().mayStopExport() && files().mayDiscard() &&
                       (classroom_ == nullptr || classroom_->close()));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    event->setAccepted(urls.size() == 1 && urls.front().isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    files().offer(event->mimeData()->urls().front().toLocalFile());
}

} // namespace railyard
