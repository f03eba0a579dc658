// What the report says, chapter by chapter. Lists are cut short, so that its length does not grow with the design.
#include "core/analysis/explanation.h"
#include "core/base/context.h"
#include "core/base/error.h"
#include "core/io/design_file.h"
#include "core/physical/chassis.h"
#include "core/physical/plan.h"
#include "core/physical/plan_edits.h"
#include "core/proposal/own_conditions.h"
#include "core/scenarios/problem_costs.h"
#include "ui/charts/chart_drawing.h"
#include "ui/pictures/overview_picture.h"
#include "ui/pictures/pictures.h"
#include "ui/report/proposal_chapters.h"
#include "ui/theme/text.h"

#include <QPainter>

#include <tuple>

namespace railyard {
namespace {

constexpr std::size_t mostScenarios = 12;
constexpr std::size_t mostRackKinds = 16;

class Composer {
    Q_DECLARE_TR_FUNCTIONS(railyard::Report)

public:
    Composer(const Fabric& fabric, const Analysis& analysis, const ReportRequest& request, Context context)
        : fabric_(fabric), analysis_(analysis), plan_(*analysis.plan), prices_(pricesOf(*fabric.design)),
          request_(request), context_(std::move(context)) {}

    ReportContent run() {
        const std::array chapters = {&Composer::addCover,    &Composer::addSummary,  &Composer::addRequirements,
                                     &Composer::addOverview, &Composer::addChanges,  &Composer::addBill,
                                     &Composer::addOptions,  &Composer::addGrowth,   &Composer::addPower,
                                     &Composer::addFailures, &Composer::addFindings, &Composer::addScenarios,
                                     &Composer::addDiagrams, &Composer::addWorking,  &Composer::addAssumptions};
        for (const auto chapter : chapters) {
            context_.throwIfStopped();
            (this->*chapter)();
        }

        return std::move(content_);
    }

private:
    void add(ReportContent::Item item) { content_.items.push_back(std::move(item)); }
    void say(const QString& text) { add(ReportContent::Paragraph{text}); }
    void aside(const QString& text) { add(ReportContent::Paragraph{text, true}); }
    static std::vector<std::string> header(const QStringList& titles) {
        std::vector<std::string> row;
        std::ranges::transform(titles, std::back_inserter(row), &QString::toStdString);
        return row;
    }

    static QString nameOf(const Network& network) { return tr("The %1 network").arg(toQt(roleTitle(network.role))); }

    std::string switchesOf(int network) const {
        const std::vector<std::string>& models = overview_.networks[network].models;
        return models.empty() ? "–" : listed(models);
    }

    void addCover() {
        const Proposal& proposal = fabric_.design->settings.proposal;
        const Figure size = explainNetwork(fabric_, analysis_, 0)[SizeFigure];
        const QString fingerprint = toQt(fingerprintOf(*fabric_.design));
        const QString revision = proposal.revision.empty() ? fingerprint : toQt(proposal.revision);
        content_.kind = proposal.customer.empty() ? tr("NETWORK DESIGN REPORT") : tr("NETWORK PROPOSAL");
        content_.title = request_.title.isEmpty() ? toQt(proposalTitle(fabric_)) : request_.title;
        content_.subtitle = toQt((assumesGpus(fabric_) ? "" : size.value + " · ") + size.caption);
        content_.customer = proposal.customer.empty() ? QString() : tr("Prepared for %1").arg(toQt(proposal.customer));
        content_.footer = tr("Revision %1").arg(revision);
        content_.titleBlock = {
            {tr("Author"), toQt(proposal.author)},
            {tr("Revision"), revision},
            {tr("Date"), toQt(proposal.date.empty() ? today() : proposal.date)},
            {tr("Design"), (request_.designName + (revision == fingerprint ? "" : "\n" + fingerprint)).trimmed()},
            {tr("Prices as of"), toQt(prices_.date)},
            {tr("Made with"), "Railyard " RAILYARD_VERSION}};
        std::erase_if(content_.titleBlock, [](const auto& cell) { return cell.second.isEmpty(); });
    }

    void addRequirements() {
        if (const OptionTexts& wanted = fabric_.design->settings.proposal.requirements; !wanted.empty()) {
            addRequirementsChapter(content_, judgeRequirements(fabric_, plan_, wanted, context_.part(0)));
        }
    }

    void addOverview() {
        add(ReportContent::Chapter{tr("The networks")});
        add(ReportContent::Pictures{{drawOverview(overview_)},
                                    tr("Each label counts the links there, with their speed one way. A number after a "
                                       "plus sign counts devices that are not drawn.")});
    }

    void addChanges() {
        if (request_.earlier == nullptr) {
            return;
        }
        const std::string& name = request_.earlier->settings.proposal.revision;
        const bool isNamed = !name.empty() && name != fabric_.design->settings.proposal.revision;
        addChangesChapter(content_, changesSince(compileFabric(*request_.earlier), fabric_, context_.part(0)),
                          isNamed ? tr("revision %1").arg(toQt(name)) : request_.earlierName);
    }

    void addSummary() {
        add(ReportContent::Chapter{tr("Summary")});
        std::vector<Figure> cards = explainNetwork(fabric_, analysis_, 0);
        cards = {cards[SizeFigure], cards[RatioFigure], cards[BisectionFigure]};
        std::ranges::copy(explainPlan(fabric_, analysis_), std::back_inserter(cards));
        const auto countOf = [&](Severity severity) {
            return std::ranges::count(analysis_.problems, severity, &Problem::severity);
        };
        const auto open = countOf(Severity::Error) + countOf(Severity::Warning);
        const Verdict unlessBroken = open > 0 ? Verdict::Reduced : Verdict::Good;
        cards.push_back({tr("Open findings").toStdString(), open == 0 ? tr("None").toStdString() : formatNumber(open),
                         counted(countOf(Severity::Error), "error") + " · " +
                             counted(countOf(Severity::Warning), "warning") + " · " +
                             formatNumber(analysis_.waived.size()) + " waived",
                         analysis_.hasErrors() ? Verdict::Broken : unlessBroken});
        add(ReportContent::Cards{cards});
        ReportContent::Table table{
            {header({tr("Network"), tr("Switches"), tr("Links"), tr("Oversubscription"), tr("Bisection, one way")})},
            {2}};
        for (int index = 0; index < std::ssize(fabric_.networks); ++index) {
            const Network& network = fabric_.networks[index];
            const std::vector<Figure> figures = explainNetwork(fabric_, analysis_, index);
            table.rows.push_back({roleTitle(network.role), switchesOf(index), formatNumber(network.links.size()),
                                  figures[RatioFigure].value, figures[BisectionFigure].value});
        }

        add(table);
        say(tr("It fills %1, and draws at most %2 with its servers. Its %3 need %4 and %5.")
                .arg(toQt(counted(plan_.layout.racks.size(), "rack")),
                     toQt(formatPower(plan_.totals.serverPower + plan_.totals.networkPower())),
                     toQt(counted(plan_.totals.links, "link")), toQt(counted(plan_.totals.cables, "cable")),
                     toQt(counted(plan_.totals.modules, "optical module"))));
        if (assumesGpus(fabric_)) {
            aside(tr(
                "Some servers are of no known model, and are taken to have a GPU for each NIC. The count of GPUs, the "
                "racks, the power and the bill rest on such stand-ins, and are no survey of real equipment."));
        }
    }

    void show(const Subject& subject, QSizeF room, const QString& caption) {
        Picture picture = drawToFit(fabric_, analysis_, subject, room);
        const QString title = picture.title;
        add(ReportContent::Pictures{{std::move(picture)}, title + ". " + caption});
    }

    void addDiagrams() {
        add(ReportContent::Chapter{tr("Diagrams")});
        for (const Network& network : fabric_.networks) {
            const bool hasCut = analysis_.networks[fabric_.indexOf(network.role)].bisection.has_value();
            show({.network = network.role}, {1000, network.role == NetworkRole::Gpu ? 760.0 : 520.0},
                 hasCut ? tr("A dashed line marks one side of the narrowest cut.") : QString());
        }
        const Structure& structure = fabric_.gpuNetwork().structure;
        if (structure.units.size() > 1 && !structure.units.front().leaves.empty()) {
            show({Subject::Unit}, {1000, 620}, tr("Servers that share their leaves."));
        }
        if (structure.rails > 1 && structure.units.size() > 1 && structure.units.size() <= 8 &&
            std::ranges::count(structure.rail, 0) > 0) {
            show({Subject::Rail}, {1000, 520}, tr("The first NIC of every server."));
        }
        if (const std::vector<NodeIndex> servers = fabric_.gpuServers(); !servers.empty()) {
            std::map<const Part*, int> counts;
            for (const NodeIndex server : servers) {
                ++counts[fabric_.nodes[server].part];
            }
            const NodeIndex usual =
                std::ranges::max(servers, {}, [&](NodeIndex own) { return counts[fabric_.nodes[own].part]; });
            show({Subject::Server, usual}, {1000, 600}, toQt(fabric_.nodes[usual].part->name) + ".");
        }
        show({Subject::Floor}, {860, 480}, tr("The floor plan, not to scale."));
        show({Subject::Row, plan_.layout.racks.front().spot.row}, {1040, 640},
             tr("From the front, as far as the page has room."));
    }

    void addWorking() {
        add(ReportContent::Chapter{tr("Oversubscription and bisection")});
        for (int index = 0; index < std::ssize(fabric_.networks); ++index) {
            std::vector<Figure> figures = explainNetwork(fabric_, analysis_, index);
            figures.resize(SizeFigure);
            if (const std::optional<Figure> faults = explainFaults(fabric_, analysis_.networks[index])) {
                figures.push_back(*faults);
            }
            for (const Figure& figure : figures) {
                add(ReportContent::Heading{nameOf(fabric_.networks[index]) + " · " +
                                           toQt(figure.title + ": " + figure.value)});
                aside(toQt(figure.caption));
                // The method is the same for every network.
                for (const WorkingStep& step :
                     index == 0 ? std::span(figure.working) : std::span<const WorkingStep>()) {
                    say(toQt(step.heading + ". " + step.text));
                }
            }
        }
    }

    void addFindings() {
        add(ReportContent::Chapter{tr("Findings and waivers")});
        if (analysis_.problems.empty() && analysis_.waived.empty()) {
            say(tr("No rule has an open finding, and nothing is waived."));
            return;
        }
        ReportContent::Table open{{header({tr("Severity"), tr("Finding"), tr("Devices")})}};
        for (const Problem& problem : measureCosts(fabric_, analysis_.problems, context_.part(0))) {
            const std::string cost = problem.bandwidthLost ? " " + describeCost(*problem.bandwidthLost) : "";
            open.rows.push_back({severities.of(problem.severity), problem.title + ". " + problem.consequence + cost,
                                 listed(fabric_.namesOf(problem.devices))});
        }
        ReportContent::Table waived{{header({tr("Waived"), tr("Reason"), tr("Devices")})}};
        for (const Problem& problem : analysis_.waived) {
            waived.rows.push_back({problem.title, *problem.waiver, listed(fabric_.namesOf(problem.devices))});
        }
        add(analysis_.problems.empty()
                ? ReportContent::Item(ReportContent::Paragraph{tr("No rule has an open finding.")})
                : open);
        add(analysis_.waived.empty() ? ReportContent::Item(ReportContent::Paragraph{tr("Nothing is waived.")})
                                     : waived);
    }

    void addOptions() { addOptionsChapter(content_, *fabric_.design); }
    void addGrowth() { addGrowthChapter(content_, *fabric_.design, context_.part(0)); }
    void addFailures() { addFailuresChapter(content_, fabric_, context_.part(0.5)); }

    void addCharts(std::vector<Plot> plots) {
        std::erase_if(plots,
                      [](const Plot& plot) { return plot.series.empty() && plot.bars.empty() && plot.spans.empty(); });
        for (std::size_t first = 0; first < plots.size(); first += 2) {
            ReportContent::Pictures pair;
            for (const Plot& plot : std::span(plots).subspan(first, std::min<std::size_t>(2, plots.size() - first))) {
                const QSizeF size(400, 230);
                pair.pictures.push_back({toQt(plot.title), size, 1, drawChart(plot, size, context_)});
            }

            add(std::move(pair));
        }
    }

    void addScenario(const Scenario& scenario) {
        add(ReportContent::Heading{toQt(scenario.name)});
        QStringList words = {toQt(scenario.workload)};
        for (const auto& [option, value] : scenario.options) {
            words.append("--" + toQt(option + " " + excerpt(value)));
        }
        aside(words.join(' '));
        try {
            Report report = runScenario(
                {fabric_, scenario, true, context_.part(0.5 / std::ssize(scenariosToShow(*fabric_.design)))});
            ReportContent::Table table{{header({tr("Result"), tr("Simulated")})}};
            for (const ComparedFigure& figure : report.figures) {
                table.rows.push_back({figure.title, figure.text});
            }
            table.rows.push_back({tr("Conditions").toStdString(), describeConditions(fabric_, scenario, {})});
            add(table);
            if (!report.trust.empty()) {
                aside(toQt(report.trust));
            }
            report.plots.push_back(std::move(report.overTime));
            addCharts(std::move(report.plots));
            for (const std::string& note : report.notes) {
                aside(asSentence(toQt(note)));
            }
        } catch (const Error& error) {
            say(tr("It could not be run: %1.").arg(error.what()));
        }
    }

    void addScenarios() {
        add(ReportContent::Chapter{tr("Scenarios")});
        std::vector<Scenario> scenarios = scenariosToShow(*fabric_.design);
        if (scenarios.size() > mostScenarios) {
            say(tr("These are the first %1 of the design's %2.").arg(mostScenarios).arg(scenarios.size()));
            scenarios.resize(mostScenarios);
        }

        for (const Scenario& scenario : scenarios) {
            addScenario(scenario);
        }
    }

    void addBill() {
        add(ReportContent::Chapter{tr("Bill of materials")});
        const Figure cost = explainPlan(fabric_, analysis_).front();
        say(toQt(cost.working.front().text) + " " +
            tr("Prices are in %1, as of %2. Those that are not marked as entered or quoted are indicative.")
                .arg(toQt(prices_.currency), toQt(prices_.date)));
        ReportContent::Table table{tabulateBill(plan_.bill), {2, 3, 4}};
        table.rows.push_back({tr("The network, without servers and racks").toStdString(), "", "", "",
                              formatAmount(plan_.totals.networkCost), ""});
        table.hasTotal = table.hasSmallPrint = true;
        add(table);
        if (plan_.layout.hall.spares > 0) {
            aside(tr("A quantity after a plus sign is spares."));
        }
        for (const WorkingStep& step : std::span(cost.working).subspan(3)) {
            aside(toQt(step.heading + ". " + step.text));
        }
    }

    void addPower() {
        add(ReportContent::Chapter{tr("Power")});
        const PlanTotals& totals = plan_.totals;
        ReportContent::Table table{{header({tr("Drawn by"), tr("At most"), tr("A GPU")})}, {1, 2}};
        for (const auto& [name, power] : {std::pair(tr("Switches, without modules"), totals.switchPower),
                                          {tr("Modules and copper plugs"), totals.opticsPower},
                                          {tr("The network"), totals.networkPower()},
                                          {tr("Servers, with their NICs"), totals.serverPower},
                                          {tr("Everything"), totals.serverPower + totals.networkPower()}}) {
            table.rows.push_back({name.toStdString(), formatPower(power),
                                  analysis_.counts.gpus > 0 ? formatPower(power / analysis_.counts.gpus) : "–"});
        }

        add(table);
        std::map<std::tuple<Power, int, bool>, std::vector<const Rack*>, std::greater<>> kinds;
        for (const Rack& rack : plan_.layout.racks) {
            kinds[{Power::fromWatts(std::round(rack.load.mostPower.watts() / 100) * 100), rack.load.units,
                   plan_.layout.isOverloaded(rack)}]
                .push_back(&rack);
        }
        ReportContent::Table racks{
            {header({tr("Racks"), tr("Count"), "U", "kg", tr("Typical"), tr("At most"), tr("Of the limit")})},
            {1, 2, 3, 4, 5, 6}};
        for (const auto& [key, alike] : kinds) {
            if (racks.rows.size() > mostRackKinds) {
                break;
            }
            std::vector<std::string> names(alike.size());
            std::ranges::transform(alike, names.begin(), [](const Rack* rack) { return rackName(rack->spot); });
            const RackLoad& load = alike.front()->load;
            racks.rows.push_back({listed(names) + (std::get<bool>(key) ? " (overloaded)" : ""),
                                  formatNumber(alike.size()), formatNumber(load.units), formatNumber(load.kilograms),
                                  formatPower(load.typicalPower), formatPower(load.mostPower),
                                  formatPercent(load.mostPower / plan_.layout.hall.rackPower)});
        }

        add(racks);
        aside(tr("Racks that are alike share a row, and the %1 kinds that draw the most are listed. The workbook has "
                 "every rack. Typical figures are estimates.")
                  .arg(racks.rows.size() - 1));
    }

    void addAssumptions() {
        add(ReportContent::Chapter{tr("Assumptions")});
        ReportContent::Table hall{{{}, {}}};
        for (const HallSetting& setting : hallSettings()) {
            hall.rows[0].push_back(setting.title);
            hall.rows[1].push_back(setting.read(plan_.layout.hall));
        }
        say(tr("Speeds are one way, and ratios are down to up. The target is %1.")
                .arg(toQt(formatRatio(fabric_.design->settings.targetRatio))));
        say(isPlacedByHand(*fabric_.design) ? tr("Devices were placed by hand, in this hall:")
                                            : tr("Devices were placed automatically, in this hall:"));
        add(hall);
        say(tr("A cable runs straight to the next rack, and otherwise by trays over the rows, with half a metre of "
               "slack at each end. %1 %2")
                .arg(toQt(describeReaches()), plan_.layout.hall.hasTrunks
                                                  ? tr("Fibres between rows run through patch panels and trunks.")
                                                  : tr("Each fibre runs whole, without patch panels.")));
        say(tr("Scenarios are simulated as flows that share links fairly, not as packets. They are predictions, not "
               "measurements."));
        ReportContent::Table table{{header({tr("Part"), "U", "kg", tr("At most"), tr("Height and power are")})},
                                   {1, 2, 3}};
        for (const auto& [id, part] : fabric_.design->parts()) {
            if (part.kind != PartKind::Nic) {
                const Chassis chassis = chassisOf(part);
                table.rows.push_back(
                    {part.name, formatNumber(chassis.rackUnits), formatNumber(chassis.kilograms),
                     formatPower(chassis.mostPower),
                     (hasEstimatedChassis(part) ? tr("in part estimates") : tr("from a cited source")).toStdString()});
            }
        }
        add(table);
    }

    const Fabric& fabric_;
    const Analysis& analysis_;
    const PhysicalPlan& plan_;
    const PriceList& prices_;
    const ReportRequest& request_;
    Context context_;
    DesignOverview overview_ = overviewOf(fabric_, analysis_);
    ReportContent content_;
};

} // namespace

ReportContent composeReport(const Fabric& fabric, const Analysis& analysis, const ReportRequest& request,
                            const Context& context) {
    if (fabric.nodes.empty()) {
        fail("the design is blank, so there is nothing to report");
    }
    return Composer(fabric, analysis, request, context).run();
}

} // namespace railyard
