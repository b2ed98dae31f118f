#include "core/formats/import.h"

#include "core/formats/table/heading.h"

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
    return metric.unit.empty() ? formats::readHeading(metric.name).unit : formats::unitNamed(metric.unit);
}

/// Why it gives the row no figure; empty if it does.
std::string takeFigure(Row& row, const Metric& metric) {
    const Measurement* own = measurementIn(row, metric.name);
    if (own == nullptr)
        return "it has no " + metric.name;
    const formats::Unit unit = unitOf(own->metric);
    if (own->value <= 0 || (unit && unit.normalName() != metric.unit))
        return std::string(trim(fmt::format("{} is {} {}", metric.name, formatExact(own->value), unit.name)));
    for (const double sample : own->samples.empty() ? std::vector{own->value} : own->samples)
        row.samples.push_back(unit.normalise(sample));
    return "";
}

void takeMeasurement(Sweep& sweep, const ImportOptions& options) {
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
    const Metric stored = measurementIn(*example, name)->metric;
    const formats::Unit unit = unitOf(stored);
    const bool rate = formats::isRate(formats::readHeading(stored.name), unit);
    const Metric metric{name, unit.normalName(),
                        options.higherIsBetter.value_or(stored.higherIsBetter || rate)};
    if (!rate && unit.kind != formats::Unit::Kind::time)
        sweep.drift.clear();

    // Plateau takes these of a few cells only, so a cell without one is unknown, and has not failed.
    const bool ofSomeCells =
        sweep.statesVerification() && (isCounter(stored.name) || stored.name == energyName);
    std::erase_if(sweep.rows, [&](const Row& row) {
        return (!row.facts().baseline.empty() || (ofSomeCells && row.status == Status::ok)) &&
               !measurementIn(row, name);
    });
    for (Row& row : sweep.rows) {
        if (row.status != Status::ok || isOwn(sweep.groups[row.group]))
            continue;
        row.samples.clear();
        row.given.reset();
        Facts facts = row.facts();
        facts.conditions.clear();
        facts.reason = takeFigure(row, metric);
        row.status = facts.reason.empty() ? Status::ok : ofSomeCells ? Status::pruned : Status::failed;
        row.details = std::make_shared<const Facts>(std::move(facts));
    }
    for (Group& group : sweep.groups)
        if (!isOwn(group))
            group.metric = metric;
}

/// Figures that were stored without a unit may be given one, and a direction. Others have theirs.
void takeUnitAndDirection(Sweep& sweep, const ImportOptions& options) {
    using formats::Unit;
    const Unit unit = formats::unitNamed(options.unit);
    std::vector<bool> converted;
    for (Group& group : sweep.groups) {
        Metric& metric = group.metric;
        const bool known = !metric.unit.empty() && !group.isForEveryKernel();
        if (known && unit && unit.name != metric.unit)
            throw Error("--unit: this sweep knows that its figures are in {}", metric.unit);
        if (known && options.higherIsBetter && options.higherIsBetter != metric.higherIsBetter &&
            options.metric.empty() && (metric.unit == "ms" || metric.unit.ends_with("/s")))
            throw Error("--better: this sweep's figures are in {}, so {} is better", metric.unit,
                        metric.higherIsBetter ? "higher" : "lower");
        converted.push_back(!known && unit);
        metric.unit = converted.back() ? unit.normalName() : metric.unit;
        metric.higherIsBetter = options.higherIsBetter.value_or(metric.higherIsBetter ||
                                                                (!known && unit.kind == Unit::Kind::rate));
        if (metric.higherIsBetter && metric.name == Metric().name)
            metric.name = "throughput";
    }
    for (Row& row : sweep.rows) {
        if (!converted[row.group])
            continue;
        for (double& sample : row.samples)
            sample = unit.normalise(sample);
        if (row.given)
            row.given->median = unit.normalise(row.given->median);
        if (row.given && row.given->spread)
            row.given->spread = unit.normalise(*row.given->spread);
    }
}

} // namespace

void chooseMeasurement(Sweep& sweep, const ImportOptions& options) {
    takeMeasurement(sweep, options);
    if (!options.unit.empty() || options.higherIsBetter)
        takeUnitAndDirection(sweep, options);
}

} // namespace plateau
