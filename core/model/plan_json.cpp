#include "core/model/plan_json.h"

#include "core/model/json.h"
#include "core/support/error.h"

namespace plateau {
namespace {

Json axesTree(const std::vector<Axis>& axes) {
    Json json = Json::object();
    for (const Axis& axis : axes) {
        Json& values = json[axis.name] = Json::array();
        for (const Value& value : axis.values)
            values.push_back(spelledJson(value));
    }
    return json;
}

std::vector<Axis> axesOfTree(const Json& json) {
    std::vector<Axis> axes;
    for (const auto& entry : json.items()) {
        axes.push_back({entry.key(), {}});
        for (const Json& value : entry.value())
            axes.back().values.push_back(spelledValue(value));
    }
    return axes;
}

Json cellsTree(const std::vector<std::vector<Pin>>& cells) {
    Json json = Json::array();
    for (const auto& pins : cells) {
        Json& cell = json.emplace_back(Json::object());
        for (const Pin& pin : pins)
            cell[pin.name] = spelledJson(pin.value);
    }
    return json;
}

std::vector<std::vector<Pin>> cellsOfTree(const Json& json) {
    std::vector<std::vector<Pin>> cells;
    for (const Json& cell : json) {
        auto& pins = cells.emplace_back();
        for (const auto& entry : cell.items())
            pins.push_back({entry.key(), spelledValue(entry.value())});
    }
    return cells;
}

/// The writer and the reader go through one list, so that neither can forget a field.
template <typename Request, typename Visit>
void visitPlainFields(Request& request, const Visit& visit) {
    visit("spec", request.spec);
    visit("command", request.command);
    visit("folder", request.folder);
    visit("kernels", request.kernels);
    visit("shapes", request.shapes);
    visit("search", request.search);
    visit("budget_cells", request.budget.cells);
    visit("budget_seconds", request.budget.seconds);
    visit("seed", request.seed);
    visit("from", request.from);
    visit("timeout", request.timeout);
    visit("rounds", request.rounds);
    visit("binary", request.binary);
    visit("profile", request.profile);
    visit("energy", request.energy);
    visit("against_spec", request.against.spec);
    visit("against_source", request.against.source);
    visit("against_flags", request.against.flags);
    visit("revisions", request.against.revisions);
    visit("against_labels", request.against.labels);
    visit("label", request.label);
    visit("device", request.device);
    visit("jobs", request.jobs);
    visit("host", request.place.host);
    visit("remote_program", request.place.program);
    visit("devices", request.place.devices);
    visit("slurm", request.place.slurm);
    visit("sbatch", request.place.sbatch);
    visit("tasks", request.place.tasks);
    visit("shard", request.shard.index);
    visit("shards", request.shard.count);
}

template <typename Reader>
auto readingJson(const std::string& text, const Reader& reader) {
    try {
        return reader(Json::parse(text));
    } catch (const Json::exception& problem) {
        throw Error("its plan is damaged: {}", problem.what());
    }
}

} // namespace

std::string axesJson(const std::vector<Axis>& axes) {
    return dumpJson(axesTree(axes));
}

std::string cellsJson(const CellsByPart& cells) {
    Json json = Json::object();
    for (const auto& [part, own] : cells)
        json[part] = cellsTree(own);
    return dumpJson(json);
}

std::string requestJson(const SweepRequest& request) {
    Json json{{"version", SweepRequest::version}, {"axes", axesTree(request.axes)}};
    visitPlainFields(request, [&](const char* key, const auto& field) { json[key] = field; });
    json["cells"] = cellsTree(request.cells);
    json["cache"] = request.cache ? cacheModeName(*request.cache) : "";
    json["scope"] = request.scope ? timingScopeName(*request.scope) : "";
    return dumpJson(json);
}

std::string spaceJson(const PlannedSpace& space) {
    Json json{{"shapes", space.shapes}, {"constraints", Json::object()}, {"pruned", Json::array()}};
    for (const auto& [side, constraints] : space.constraints) {
        Json own{{"dimensions", constraints.dimensions},
                 {"derived", Json::object()},
                 {"conditions", Json::array()}};
        for (const auto& [name, expression] : constraints.derived)
            own["derived"][name] = expression.text;
        for (const Expression& condition : constraints.conditions)
            own["conditions"].push_back(condition.text);
        json["constraints"][side] = own;
    }
    for (const PrunedCount& one : space.pruned)
        json["pruned"].push_back(
            {{"side", one.side}, {"shape", one.askedShape}, {"reason", one.reason}, {"count", one.count}});
    for (const auto& [shape, record] : space.searches)
        json["searches"][shape] = {{"space", record.space},
                                   {"estimated", record.estimated},
                                   {"stopped", searchStopName(record.stop)}};
    for (const auto& [part, axes] : space.grids)
        json["grids"][part] = axesTree(axes);
    return dumpJson(json);
}

std::vector<Axis> parseAxesJson(const std::string& text) {
    return readingJson(text, axesOfTree);
}

CellsByPart parseCellsJson(const std::string& text) {
    return readingJson(text, [](const Json& json) {
        CellsByPart cells;
        for (const auto& entry : json.items())
            cells[entry.key()] = cellsOfTree(entry.value());
        return cells;
    });
}

SweepRequest parseRequestJson(const std::string& text) {
    return readingJson(text, [](const Json& json) {
        if (const int version = json.at("version").get<int>(); version > SweepRequest::version)
            throw Error(
                "a newer Plateau asked for it (version {} of the request, not {}); upgrade to open it",
                version, SweepRequest::version);
        SweepRequest request{.axes = axesOfTree(json.at("axes")),
                             .cells = cellsOfTree(json.at("cells")),
                             .cache = cacheModeName.parse(json.value("cache", "")),
                             .scope = timingScopeName.parse(json.value("scope", ""))};
        visitPlainFields(request, [&]<typename Field>(const char* key, Field& field) {
            if (json.contains(key))
                field = json.at(key).get<Field>();
        });
        return request;
    });
}

PlannedSpace parseSpaceJson(const std::string& text) {
    return readingJson(text, [](const Json& json) {
        using Texts = std::vector<std::string>;
        PlannedSpace space{.shapes = json.at("shapes").get<Texts>()};
        for (const auto& side : json.at("constraints").items()) {
            Constraints& own = space.constraints[side.key()];
            own.dimensions = side.value().at("dimensions").get<Texts>();
            for (const auto& derived : side.value().at("derived").items())
                own.derived.emplace_back(derived.key(),
                                         Expression{derived.value().get<std::string>(), "a derived value"});
            for (auto& condition : side.value().at("conditions").get<Texts>())
                own.conditions.push_back({std::move(condition), "a constraint"});
        }
        for (const Json& one : json.at("pruned"))
            space.pruned.push_back({one.at("side").get<std::string>(), one.at("shape").get<std::string>(),
                                    one.at("reason").get<std::string>(), one.at("count").get<std::size_t>()});
        const Json searches = json.value("searches", Json::object());
        for (const auto& one : searches.items())
            space.searches[one.key()] = {one.value().at("space").get<double>(),
                                         one.value().at("estimated").get<bool>(),
                                         searchStopName.parse(one.value().at("stopped").get<std::string>())
                                             .value_or(SearchStop::interrupted)};
        const Json grids = json.value("grids", Json::object());
        for (const auto& one : grids.items())
            space.grids[one.key()] = axesOfTree(one.value());
        return space;
    });
}

} // namespace plateau
