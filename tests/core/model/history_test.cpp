
#include "core/base/random.h"
#include "core/fabric/naming.h"
#include "core/io/design_file.h"
#include "core/model/copying.h"
#include "core/model/device_edits.h"
#include "core/model/edit.h"
#include "core/model/link_edits.h"
#include "core/model/server_edits.h"
#include "core/scenarios/scenarios.h"
#include "core/wiring/port_wiring.h"
#include "core/wiring/wiring_patterns.h"
#include "tests/support/fabrics.h"
#include "tests/support/runner.h"

#include <QTest>

#include <sstream>

namespace railyard::test::history_test {

/// Any of the model's edits, to any devices. Many are refused.
void editAtRandom(Draft& draft, Random& random) {
    const Design& design = draft.design();
    const std::vector<Part>& parts = builtInCatalog().parts;
    const auto anyPart = [&](PartKind kind) -> const Part& {
        const Part* part = nullptr;
        while (part == nullptr || part->kind != kind) {
            part = &parts[random.below(parts.size())];
        }
        return *part;
    };
    std::vector<DeviceId> devices;
    for (const Device& device : design.devices()) {
        devices.push_back(device.id);
    }
    if (devices.size() < 6) {
        addDevices(draft, *builtInCatalog().findPart(random.below(2) == 0 ? "dgx-h100" : "qm9700"), 3);
        return;
    }
    random.shuffle(devices);
    const DeviceId one = devices[0];
    const std::vector<DeviceId> some(devices.begin() + 1, devices.begin() + 2 + random.below(4));
    const std::set<DeviceId> members(some.begin(), some.end());
    const LinkId link =
        design.linksOf(one).empty() ? LinkId() : design.linksOf(one)[random.below(design.linksOf(one).size())];
    const Position place{random.below(2000) - 999.5, static_cast<double>(random.below(900))};
    const std::string words = fmt::format("<{}> \"é\\ {}", random.below(999), random.below(2) == 0 ? "=1" : "名");
    std::vector<std::function<void()>> edits = {
        [&] { addDevices(draft, anyPart(random.below(2) == 0 ? PartKind::Server : PartKind::Switch), 1); },
        [&] { Cabler(draft).connect(one, some[0]); },
        [&] {
            wireByPattern(draft, {some, {one}, static_cast<WiringPattern>(random.below(3)), 1 + random.below(2)});
        },
        [&] {
            std::ranges::for_each(devices.size() > 30 ? some : std::vector{one},
                                  [&](DeviceId id) { draft.remove(id); });
        },
        [&] { renameDevice(draft, one, words); },
        [&] {
            renameDevices(draft, some, namesByPattern(compileFabric(design), some, {"n{n:2}", random.below(500)}));
        },
        [&] { placeDevice(draft, one, place); },
        [&] { setHealth(draft, one, random.below(3) / 2.0); },
        [&] { swapPart(draft, one, anyPart(design.partOf(one).kind)); },
        [&] { fitNic(draft, one, anyPart(PartKind::Nic), random.below(4)); },
        [&] { removeNic(draft, one, random.below(4)); },
        [&] { setGpuDirect(draft, one, random.below(2) == 0); },
        [&] { changeInside(draft, std::vector{one}, [&](ServerSpec& spec) { spec.cpus = 1 + random.below(3); }); },
        [&] { paste(draft, clip(design, members), place); },
        [&] { duplicate(draft, clip(design, members)); },
        [&] {
            draft.add(Note{.kind = NoteKind::Group, .text = words, .devices = {members.begin(), members.end()}});
        },
        [&] {
            draft.add(Note{.kind = NoteKind::Region, .text = words + "\nmore", .at = place, .width = 90, .height = 40});
        },
        [&] {
            saveScenario(draft, {words, "ingest", {{"bytes", words}}});
        },
        [&] { draft.set(&Settings::targetRatio, 1 + random.below(7) / 3.0); }};
    if (link) {
        edits.insert(edits.end(), {[&] { draft.remove(link); },
                                   [&] {
                                       const Link own = draft.design().link(link);
                                       moveEnd(draft, link, own.a.device == one ? own.a : own.z, {some[0], ""});
                                   },
                                   [&] { setLinkSpeed(draft, link, Bandwidth::fromGbps(100)); }});
    }
    edits[random.below(edits.size())]();
}

std::string textOf(const Design& design) {
    std::ostringstream out;
    writeDesign(out, design);
    return out.str();
}

class HistoryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thousandsOfEditsUndosRedosSavesAndReloadsGiveTheSameDesignBack() {
        int made = 0;
        for (int seed = 0; seed < 24; ++seed) {
            Random random(seed);
            Design design = seed % 2 == 0 ? Design() : railDesign(4, 2);
            // Each state is kept as text, which shares nothing with the design.
            std::vector<std::string> states = {textOf(design)};
            std::vector<Edit> history;
            std::size_t at = 0;
            for (int step = 0; step < 300; ++step) {
                const int choice = random.below(10);
                if (choice < 2 && at > 0) {
                    history[--at].revert(design);
                } else if (choice == 2 && at < history.size()) {
                    history[at++].apply(design);
                } else if (choice == 3) {
                    const Design reloaded = readDesign(textOf(design));
                    QVERIFY2(reloaded == design, qPrintable(QString("seed %1, step %2").arg(seed).arg(step)));
                    design = reloaded;
                } else if (Draft draft(design, builtInCatalog());
                           refusalOf([&] { editAtRandom(draft, random); }).isEmpty()) {
                    history.resize(at);
                    states.resize(++at);
                    history.push_back(draft.finish());
                    history.back().apply(design);
                    states.push_back(textOf(draft.design()));
                    ++made;
                }
                QCOMPARE(refusalOf([&] { validate(design); }), "");
                QVERIFY2(textOf(design) == states[at], qPrintable(QString("seed %1, step %2").arg(seed).arg(step)));
            }
            for (; at > 0; --at) {
                history[at - 1].revert(design);
            }
            QVERIFY(textOf(design) == states.front());
        }
        QVERIFY2(made > 3000, qPrintable(QString::number(made)));
    }

    void anUndoStepHoldsOnlyWhatChanged() {
        for (const int servers : {8, 512}) {
            Draft draft(railDesign(servers, 4), builtInCatalog());
            const DeviceId server = (*draft.design().devices().begin()).id;
            placeDevice(draft, server, Position{8, 8});
            draft.remove(draft.design().linksOf(server).front());
            const Edit edit = draft.finish();
            QCOMPARE(edit.devices.size() + edit.links.size() + edit.parts.size(), 2U);
        }
    }
};

RAILYARD_TEST(HistoryTest)

} // namespace railyard::test::history_test

#include "history_test.moc"
