// Random edits of a design that has tenants, addresses and phases, with undo, saving and reopening between them.
#include "core/addressing/address_plan.h"
#include "core/fabric/port_numbers.h"
#include "core/growth/growth.h"
#include "core/io/design_file.h"
#include "core/model/copying.h"
#include "core/model/device_edits.h"
#include "core/model/tenants.h"
#include "tests/support/runner.h"
#include "tests/support/window_driver.h"

namespace railyard::test::site_walk_test {

DeviceId anyDevice(const Design& design, Random& random) {
    std::vector<DeviceId> ids;
    for (const Device& device : design.devices()) {
        ids.push_back(device.id);
    }
    return ids.at(random.below(ids.size()));
}

/// The first five leave the wiring as it was planned.
constexpr int gentleEdits = 5;
constexpr int allEdits = 13;

void editAtRandom(Draft& draft, Random& random, int kinds) {
    const Design design = draft.design();
    const DeviceId device = anyDevice(design, random);
    const std::string tenant = std::array{"red", "Blue", "blue", "東京"}.at(random.below(4));
    const std::array<std::function<void()>, allEdits> edits = {
        [&] { giveServers(draft, tenant, {device}); },
        [&] { random.below(2) == 0 ? setQuota(draft, tenant, "2+1") : removeTenant(draft, tenant); },
        [&] { storeAddresses(draft); },
        [&] { renameDevice(draft, device, fmt::format("name{}", random.below(1000))); },
        [&] {
            const int servers = wiredGpuServers(design) + 1 + random.below(2);
            const bool hasRoom =
                kinds == gentleEdits && design.settings.room && servers <= design.settings.room->servers;
            QVERIFY(growTo(draft, servers).moved.empty() || !hasRoom);
        },
        [&] { design.devices().size() > 8 ? draft.remove(device) : fail("too few are left"); },
        [&] { duplicate(draft, clip(design, {device})); },
        [&] {
            paste(draft, clip(design, {device, anyDevice(design, random)}));
        },
        [&] { swapPart(draft, device, builtInCatalog().parts[random.below(builtInCatalog().parts.size())]); },
        [&] { setHealth(draft, device, 0.5 * random.below(3)); },
        [&] { removeNic(draft, device, random.below(8)); },
        [&] { giveServers(draft, "", {device}); },
        [&] {
            draft.set(&Settings::site, {{"rails", random.below(2) == 0 ? "fd00:1::/32" : "172.16.0.0/12"}});
        }};
    edits.at(random.below(kinds))();
}

/// No two ports or switches share an address, no two neighbours share an AS number, and a stored address changes only
/// with a warning.
void checkAddresses(const Design& design) {
    const Fabric fabric = compileFabric(design);
    AddressPlan plan;
    // A design may outgrow its pools.
    if (!refusalOf([&] { plan = planAddresses(fabric); }).isEmpty()) {
        return;
    }
    std::set<std::string> taken;
    for (Arc arc = 0; arc < std::ssize(plan.ofArc); ++arc) {
        const std::uint32_t asn = plan.ofSwitch.at(fabric.from(arc)).asn;
        QVERIFY(asn == 0 || fabric.from(arc) == fabric.to(arc) || asn != plan.ofSwitch.at(fabric.to(arc)).asn);
        if (const std::optional<Prefix>& own = plan.ofArc[arc]) {
            QVERIFY2(taken.insert(own->address()).second, own->text().c_str());
            const auto& stored = design.device(fabric.nodes[fabric.from(arc)].id).assigned;
            const auto kept = stored.find(portNameOf(fabric, arc));
            QVERIFY2(kept == stored.end() || kept->second == own->text() ||
                         std::ranges::count(plan.renumbered, fabric.from(arc)) > 0,
                     fabric.portOf(arc).c_str());
        }
    }
    for (const SwitchAddresses& own : plan.ofSwitch) {
        QVERIFY(!own.loopback || taken.insert(own.loopback->address()).second);
    }
}

class SiteWalkTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nothingIsLostOrGivenTwice() {
        for (int seed = 0; seed < qMax(4, qEnvironmentVariableIntValue("RAILYARD_WALKS")); ++seed) {
            WindowDriver user;
            user.show(generateFrom("rail-optimized",
                                   {{"server", "dgx-h100"},
                                    {"switch", "sn5600"},
                                    {"servers", "5"},
                                    {"servers-per-leaf", "4"},
                                    {"room-for", "16"},
                                    {"storage", "separate"}},
                                   builtInCatalog()));
            Document& document = user.window().document();
            QUndoStack& stack = document.undoStack();
            const QString path = user.filePath("site.railyard");
            // The design after each step of the undo history.
            std::vector<Design> history = {user.design()};
            Random random(seed);
            int edits = 0;
            for (int step = 0; step < 80; ++step) {
                if (const int kind = random.below(12); kind == 0) {
                    const Design saved = user.design();
                    QVERIFY(user.window().files().saveTo(path));
                    user.window().files().open(path);
                    user.settle();
                    QVERIFY(user.design() == saved);
                    QCOMPARE(stack.count(), 0);
                    history = {saved};
                } else if (kind < 3) {
                    stack.setIndex(std::max(0, stack.count() - random.below(3)));
                    QVERIFY(user.design() == history.at(stack.index()));
                } else {
                    const int before = stack.index();
                    document.edit("Walk", [&](Draft& draft) {
                        editAtRandom(draft, random, seed % 4 == 0 ? gentleEdits : allEdits);
                    });
                    if (stack.index() > before) {
                        history.resize(stack.index());
                        history.push_back(user.design());
                        ++edits;
                    }
                    QVERIFY(user.design() == history.at(stack.index()));
                }
                QCOMPARE(refusalOf([&] { validate(user.design()); }), "");
                QCOMPARE(refusalOf([&] { checkTenants(user.design()); }), "");
                checkAddresses(user.design());
                QVERIFY2(!QTest::currentTestFailed(), fmt::format("seed {}, step {}", seed, step).c_str());
            }
            QVERIFY(edits > 15);
        }
    }
};

RAILYARD_TEST(SiteWalkTest)

} // namespace railyard::test::site_walk_test

#include "site_walk_test.moc"
