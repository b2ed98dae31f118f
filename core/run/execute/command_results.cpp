#include "core/run/execute/command_results.h"

#include "core/formats/table/quantity.h"
#include "core/model/shape.h"
#include "core/run/execute/command_line.h"
#include "core/support/text.h"
#include "core/worker/command_runner.h"

#include <algorithm>

namespace plateau {

CommandResults::CommandResults(const Spec& spec, const std::string& side, const Sweep& earlier)
    : spec_(spec), reader_(axisNames(spec.axes), spec.command.unit) {
    if (spec.command.pattern)
        checkPattern(spec.command.pattern);
    for (const Group& group : earlier.groups) {
        if (group.isForEveryKernel() || sideOf(group) != side)
            continue;
        known_.push_back(group);
        for (const auto& entry : group.other)
            reader_.keepApart(entry.first);
    }
}

std::string CommandResults::expectation() const {
    return spec_.command.pattern
               ? "nothing that matches the pattern"
               : "no result; it must print a header, then lines of kernel, shape, median, spread and "
                 "reps with tabs (not spaces) between them";
}

formats::PrintedRow CommandResults::rowOfTimes(const std::vector<std::string>& times) const {
    using formats::Unit;
    formats::PrintedRow line{.group = {.kernel = spec_.name, .metric = {.unit = ""}}};
    for (const std::string& text : times) {
        const auto time = formats::parseQuantity(trim(text), '.');
        const Unit unit =
            time && time->unit ? time->unit : formats::parseUnit(spec_.command.unit).value_or(Unit());
        if (!time || time->value <= 0 ||
            (unit && unit.kind != Unit::Kind::time && unit.kind != Unit::Kind::rate) ||
            (!line.row.samples.empty() && unit.normalName() != line.group.metric.unit) ||
            formats::decimalMarkShownBy(text) == '?') {
            line.row = {.status = Status::launchFailed,
                        .details = std::make_shared<const Facts>(Facts{
                            .reason = fmt::format("it printed '{}' as its figure", oneLine(text, 80))})};
            break;
        }
        line.group.metric = unit.kind == Unit::Kind::rate ? Metric{"throughput", unit.name, true}
                                                          : Metric{.unit = unit.normalName()};
        line.row.samples.push_back(unit.normalise(time->value));
    }
    return line;
}

Group CommandResults::groupOf(const formats::PrintedRow& line, const Group& blank) {
    Group group = line.group;
    group.build = blank.build;
    group.askedShape = blank.askedShape;
    group.shape = group.shape.empty() ? blank.askedShape : group.shape;
    group.dimensions = blank.dimensions.empty() ? group.dimensions : blank.dimensions;
    for (const auto& [name, text] : blank.other)
        group.other[name] = text;
    if (std::ranges::count(known_, group) > 0)
        return group;
    // A line joins its kernel's earlier ones where either says less: a failure has no unit, and a sweep of
    // format 1 kept neither the device nor a rate's unit.
    for (const Group& known : known_) {
        const Metric& metric = known.metric;
        const bool sameMetric = line.row.status != Status::ok || metric == group.metric ||
                                (metric.higherIsBetter && metric.unit.empty() &&
                                 equalsIgnoringCase(metric.name, group.metric.name));
        if (known.kernel != group.kernel || known.other != group.other || !sameMetric ||
            (!known.device.empty() && known.device != group.device))
            continue;
        group.metric = metric;
        group.device = known.device;
        group.dimensions = known.dimensions;
        if (sameShape(known.shape, group.shape))
            group.shape = known.shape;
    }
    if (std::ranges::count(known_, group) == 0)
        known_.push_back(group);
    return group;
}

std::vector<std::pair<Group, Row>> CommandResults::rowsOf(const std::vector<std::string>& printed,
                                                          const PlannedCell& cell, const Group& blank,
                                                          const Facts& facts) {
    std::vector<formats::PrintedRow> lines;
    if (spec_.command.pattern && !printed.empty())
        lines.push_back(rowOfTimes(printed));
    else
        for (const std::string& table : printed)
            std::ranges::move(reader_.read(table), std::back_inserter(lines));

    std::vector<std::pair<Group, Row>> rows;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const formats::PrintedRow& line = lines[i];
        Row row = line.row;
        row.at = cell.at;
        row.group = 0;
        Facts own = facts;
        // The last of a kernel's repeats speaks for them, so the others need no copy of the log.
        if (row.status == Status::ok && i + 1 < lines.size() && lines[i + 1].group == line.group)
            own.log.clear();
        own.reason = line.row.facts().reason;
        own.notes = line.row.facts().notes;
        for (const Measurement& one : line.row.facts().measurements)
            if (!own.measured(one.metric.name))
                own.measurements.push_back(one);
        own.notes.insert(own.notes.end(), line.echoes.begin(), line.echoes.end());
        if (const std::string reason = contradiction(spec_, cell, line.echoes); !reason.empty()) {
            row.status = Status::staleBuild;
            own.reason = reason;
            own.buildVerified = false;
        }
        row.details = std::make_shared<const Facts>(std::move(own));
        rows.emplace_back(groupOf(line, blank), std::move(row));
    }
    return rows;
}

} // namespace plateau
