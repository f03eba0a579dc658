#include "core/io/configs/configurations.h"

#include "core/base/limits.h"
#include "core/catalog/embedded.h"
#include "core/io/export/host_names.h"
#include "core/io/files.h"

#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>

namespace railyard {
namespace {

using Mustache = kainjow::mustache::mustache;
using MustacheData = kainjow::mustache::data;

/// Each entry of a list learns whether it is the `first` or the `last`, and its `number`.
MustacheData dataOf(const Json& json) {
    if (json.is_object()) {
        MustacheData object;
        for (const auto& [key, value] : json.items()) {
            object.set(key, dataOf(value));
        }
        return object;
    }
    if (json.is_array()) {
        MustacheData list(MustacheData::type::list);
        for (std::size_t index = 0; index < json.size(); ++index) {
            MustacheData entry = dataOf(json[index]);
            entry.set("first", index == 0);
            entry.set("last", index + 1 == json.size());
            entry.set("number", std::to_string(index + 1));
            list.push_back(entry);
        }
        return list;
    }
    return json.is_boolean() ? MustacheData(json.get<bool>())
                             : MustacheData(json.is_string() ? json.get<std::string>() : json.dump());
}

struct ParsedTemplate {
    explicit ParsedTemplate(const ConfigTemplate& source) : own(&source), mustache(source.text) {
        // The model's names are safe in every format, and must not become HTML.
        mustache.set_custom_escape([](const std::string& text) { return text; });
        for (const std::string_view line : splitLines(source.text)) {
            longestLine = std::max(longestLine, line.size());
        }
    }

    const ConfigTemplate* own;
    Mustache mustache;
    std::size_t longestLine = 1;
};

/// The library holds a line back until it ends, so this also counts the sections that one line repeats.
class BoundedFilling : public kainjow::mustache::context<std::string> {
public:
    BoundedFilling(const MustacheData& data, const ParsedTemplate& parsed, const Context& job)
        : context(&data), parsed_(parsed), job_(job) {}

    void push(const MustacheData* data) override {
        heldBack_ += parsed_.longestLine;
        check();
        context::push(data);
    }

    void operator<<(const std::string& piece) {
        text_ += piece;
        heldBack_ = 0;
        check();
    }

    std::string take() { return std::move(text_); }

private:
    void check() const {
        job_.throwIfStopped();
        if (text_.size() + heldBack_ > limits::configurationBytes) {
            fail("the template {} writes more than {} MiB into one file", parsed_.own->name,
                 limits::configurationBytes >> 20U);
        }
    }

    const ParsedTemplate& parsed_;
    const Context& job_;
    std::string text_;
    std::size_t heldBack_ = 0;
};

std::string filled(ParsedTemplate& parsed, const MustacheData& data, const Context& context) {
    BoundedFilling filling(data, parsed, context);
    return parsed.mustache.render(filling, filling).take();
}

/// The library parses and fills sections by recursion.
void checkNesting(std::string_view text) {
    int depth = 0;
    for (std::size_t at = text.find("{{"); at != std::string_view::npos; at = text.find("{{", at + 2)) {
        const std::string_view tag = trimmed(text.substr(at + 2));
        depth += tag.starts_with('#') || tag.starts_with('^') ? 1 : (tag.starts_with('/') && depth > 0 ? -1 : 0);
        if (depth > limits::templateDepth) {
            fail("a template's sections are nested at most {} deep", limits::templateDepth);
        }
    }
}

/// Templates that are parsed once, for many devices.
class Renderer {
public:
    Renderer(const SiteModel& model, const std::vector<ConfigTemplate>& templates, const std::string& format)
        : model_(model), isStrict_(format != "configs") {
        for (const ConfigTemplate& own : templates) {
            if (format == "configs" || own.format == format) {
                parsed_.emplace_back(own);
            }
        }
    }

    void render(Configurations& into, NodeIndex node, const std::string& folder, const Context& context) {
        const ConfigTemplate::Scope scope =
            node < 0 ? ConfigTemplate::WholeCluster
                     : (model_.fabric().nodes[node].isSwitch() ? ConfigTemplate::Switch : ConfigTemplate::Host);
        if (std::ranges::none_of(parsed_, [&](const ParsedTemplate& parsed) { return parsed.own->scope == scope; })) {
            return;
        }
        const Json json = node < 0 ? clusterFor(into, context)
                                   : (scope == ConfigTemplate::Switch ? model_.ofSwitch(node) : model_.ofHost(node));
        if (json.is_null()) {
            return;
        }
        const MustacheData data = dataOf(json);
        for (ParsedTemplate& parsed : parsed_) {
            const ConfigTemplate* own = parsed.own;
            const Json condition = own->condition.empty() ? Json(true) : json.value(own->condition, Json(false));
            if (own->scope == scope && condition != false && condition != 0 && !condition.empty()) {
                into.files.push_back({folder + own->file, filled(parsed, data, context), own->format});
            }
        }
    }

private:
    /// The parts that are slow, or may be refused, are added only for a template that depends on them.
    Json clusterFor(Configurations& into, const Context& context) const {
        Json json = model_.ofCluster();
        for (const ParsedTemplate& parsed : parsed_) {
            const ConfigTemplate* own = parsed.own;
            try {
                if (own->condition == "partitions" || own->condition == "tests") {
                    json[own->condition] = own->condition == "tests" ? model_.tests(context) : model_.partitions();
                }
            } catch (const Error& error) {
                if (isStrict_) {
                    throw;
                }
                into.notes.push_back(fmt::format("There is no {}: {}.", own->file, error.what()));
            }
        }
        return json;
    }

    const SiteModel& model_;
    bool isStrict_;
    std::vector<ParsedTemplate> parsed_;
};

/// The templates themselves, and an example of each model that they are given.
Configurations templatesWithModels(const SiteModel& model) {
    Configurations all;
    for (const auto& [name, text] : embedded::configs()) {
        all.files.push_back({fmt::format("{}.mustache", name), std::string(text), "templates"});
    }
    Json examples = {{"switch", {}}, {"host", {}}, {"cluster", model.ofCluster()}};
    for (NodeIndex node = 0; node < std::ssize(model.fabric().nodes); ++node) {
        examples["switch"] = examples["switch"].is_null() ? model.ofSwitch(node) : examples["switch"];
        examples["host"] = examples["host"].is_null() ? model.ofHost(node) : examples["host"];
    }
    all.files.push_back({"models.json", examples.dump(1) + "\n", "templates"});
    return all;
}

void noteNames(Configurations& all, const SiteModel& model) {
    const Fabric& fabric = model.fabric();
    std::vector<std::string> changes;
    for (NodeIndex node = 0; node < std::ssize(fabric.nodes); ++node) {
        if (model.nameOf(node) != fabric.nameOf(node)) {
            changes.push_back(fmt::format("'{}' is written as {}", excerpt(fabric.nameOf(node)), model.nameOf(node)));
        }
    }
    if (!changes.empty()) {
        all.notes.push_back(
            fmt::format("A host's name has only letters, digits, hyphens and dots, so {}.", listed(changes)));
    }
    std::ranges::copy(notesOn(model.addresses(), fabric, false), std::back_inserter(all.notes));
}

} // namespace

ConfigTemplate readTemplate(const std::string& name, const std::string& text) {
    static constexpr Spelling<ConfigTemplate::Scope, 3> scopes{"kind of template", {"switch", "host", "cluster"}};
    const std::size_t end = text.find("}}");
    if (!text.starts_with("{{!") || end == std::string::npos || text.size() > limits::lessonBytes) {
        fail("a template is at most 1 MiB, and starts like {{{{! --for switch --file frr.conf }}}}");
    }
    OptionTexts header = commandOf("template " + text.substr(3, end - 3)).options;
    ConfigTemplate own{name.substr(0, name.find('_')),
                       name,
                       scopes.parse(header["for"]),
                       header["file"],
                       header["when"],
                       text.substr(std::min(text.find('\n', end), text.size() - 1) + 1)};
    if (own.file.empty() || !isHostName(own.file) || !isHostName(name)) {
        fail("a template and its --file need plain names, of letters, digits, hyphens and dots");
    }
    checkNesting(own.text);
    if (const Mustache parsed(own.text); !parsed.is_valid()) {
        fail("it is not valid Mustache: {}", excerpt(parsed.error_message()));
    }
    return own;
}

std::vector<ConfigTemplate> loadTemplates(const std::optional<std::filesystem::path>& folder) {
    std::map<std::string, ConfigTemplate> byName;
    for (const auto& [name, text] : embedded::configs()) {
        byName[std::string(name)] = readTemplate(std::string(name), std::string(text));
    }
    for (const std::filesystem::path& path : folder ? filesIn(*folder) : std::vector<std::filesystem::path>()) {
        if (path.extension() == ".mustache") {
            byName[path.stem()] =
                within(path.string(), [&] { return readTemplate(path.stem(), decodeText(readFile(path))); });
        }
    }
    std::vector<ConfigTemplate> all(byName.size());
    std::ranges::transform(byName, all.begin(), [](const auto& own) { return own.second; });
    return all;
}

std::vector<std::string> configFormats(const std::vector<ConfigTemplate>& templates) {
    std::vector<std::string> formats = {"configs", "templates"};
    for (const ConfigTemplate& own : templates) {
        formats.insert(formats.end(), std::ranges::count(formats, own.format) == 0 ? 1 : 0, own.format);
    }
    return formats;
}

Configurations configure(const Fabric& fabric, const std::vector<ConfigTemplate>& templates, const std::string& format,
                         const Context& context) {
    const SiteModel model(fabric);
    if (format == "templates") {
        return templatesWithModels(model);
    }
    Renderer renderer(model, templates, format);
    Configurations all;
    for (NodeIndex node = -1; node < std::ssize(fabric.nodes); ++node) {
        context.throwIfStopped();
        context.report(1.0 * node / static_cast<double>(fabric.nodes.size() + 1));
        renderer.render(all, node, node < 0 ? "" : model.nameOf(node) + "/", context);
    }
    if (all.files.empty()) {
        fail("this design has nothing for {}: switches and addresses need Ethernet, and partitions need InfiniBand and "
             "a tenant with servers of its own",
             format);
    }
    noteNames(all, model);
    return all;
}

Configurations configureDevice(const SiteModel& model, const std::vector<ConfigTemplate>& templates, NodeIndex node,
                               const Context& context) {
    Configurations own;
    Renderer(model, templates, "configs").render(own, node, "", context);
    return own;
}

} // namespace railyard
