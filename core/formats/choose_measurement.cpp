#include "core/formats/choose_measurement.h"

#include "core/formats/table/heading.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

const Measurement* measurementIn(const Row& row, const std::string& name) {
    const auto& all = row.facts().measurements;
    auto found =
        std::ranges::find_if(all, [&](auto& one) { return equalsIgnoringCase(one.metric.name, name); });
    if (found == all.end())
        found = std::ranges::find_if(
            all, [&](auto& one) { return formats::squash(one.metric.name) == formats::squash(name); });
    return found == all.end() ? nullptr : &*found;
}

/// Its own, or else that which its name implies.
formats::Unit unitOf(const Metric& metric) {
    using formats::Unit;
    return metric.unit.empty()
               ? formats::readHeading(metric.name).unit
               : formats::parseUnit(metric.unit).value_or(Unit{Unit::Kind::other, metric.unit});
}

/// Why it gives the row no figure; empty if it does.
std::string takeFigure(Row& row, const Metric& metric) {
    const Measurement* own = measurementIn(row, metric.name);
    if (own == nullptr)
        return "it has no " + metric.name;
    const formats::Unit unit = unitOf(own->metric);
    if (own->value <= 0 || (unit && unit.normalName() != metric.unit))
        return std::string(trim(fmt::format("{} is {} {}", metric.name, formatExact(own->value), unit.name)));
    row.samples = {unit.normalise(own->value)};
    return "";
}

} // namespace

void chooseMeasurement(Sweep& sweep, const ImportOptions& options) {
    const std::string& name = options.metric;
    const auto isOwn = [&](const Group& group) {
        return group.isForEveryKernel() || equalsIgnoringCase(group.metric.name, name);
    };
    if (name.empty() || std::ranges::all_of(sweep.groups, isOwn))
        return;
    const auto example =
        std::ranges::find_if(sweep.rows, [&](const Row& row) { return measurementIn(row, name); });
    if (example == sweep.rows.end()) {
        // A command's own figures stand under this heading.
        for (Group& group : sweep.groups)
            if (formats::readHeading(name).stem == "median" && !group.isForEveryKernel())
                group.metric.name = name;
        return;
    }
    const Metric& stored = measurementIn(*example, name)->metric;
    const formats::Unit unit = unitOf(stored);
    const bool rate = formats::isRate(formats::readHeading(stored.name), unit);
    const Metric metric{name, unit.normalName(),
                        options.higherIsBetter.value_or(stored.higherIsBetter || rate)};
    if (!rate && unit.kind != formats::Unit::Kind::time)
        sweep.drift.clear();

    std::erase_if(sweep.rows,
                  [&](const Row& row) { return !row.facts().baseline.empty() && !measurementIn(row, name); });
    for (Row& row : sweep.rows) {
        if (row.status != Status::ok || isOwn(sweep.groups[row.group]))
            continue;
        row.samples.clear();
        row.given.reset();
        Facts facts = row.facts();
        facts.conditions.clear();
        facts.reason = takeFigure(row, metric);
        row.status = facts.reason.empty() ? Status::ok : Status::failed;
        row.details = std::make_shared<const Facts>(std::move(facts));
    }
    for (Group& group : sweep.groups)
        if (!isOwn(group))
            group.metric = metric;
}

} // namespace plateau
