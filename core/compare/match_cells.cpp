#include "core/compare/pairing.h"

#include "core/analysis/data/axis_roles.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

/// One spelling for "FP16" and "fp16", and for "true" and 1.
Value plainValue(const Value& value) {
    const std::string word = toLower(value.text());
    return value.isNumber()  ? value
           : word == "true"  ? Value(1)
           : word == "false" ? Value(0)
                             : Value::word(word);
}

/// An axis of one sweep, as far as one group uses it.
struct UsedAxis {
    std::size_t source = 0;
    std::string name;
    /// In the order drawn.
    std::vector<Value> values;
    bool matched = false;
};

const Value& valueOn(const GroupSource& side, std::size_t axis, std::size_t nth) {
    static const Value absent = Value::word("–");
    const auto index = side.group->columns[axis][nth];
    return index == noValue ? absent : side.table->sweep().axes[axis].values[index];
}

std::vector<UsedAxis> usedAxes(const GroupSource& side) {
    std::vector<UsedAxis> used;
    const Sweep& sweep = side.table->sweep();
    for (std::size_t axis = 0; side && axis < sweep.axes.size(); ++axis) {
        std::map<std::uint32_t, std::size_t> examples;
        for (std::size_t nth = 0; nth < side.group->configurations.size(); ++nth)
            examples.try_emplace(side.group->columns[axis][nth], nth);
        if (examples.begin()->first == noValue)
            continue;
        UsedAxis& entry = used.emplace_back(UsedAxis{axis, sweep.axes[axis].name});
        for (const auto& example : examples)
            entry.values.push_back(valueOn(side, axis, example.second));
        if (!sweep.planned)
            std::sort(entry.values.begin(), entry.values.end());
    }
    return used;
}

class CellMatcher {
public:
    CellMatcher(const GroupPair& pair, const std::vector<Pin>& pins, const CompareOptions& options)
        : pair_(pair), pins_(pins),
          options_(options), used_{usedAxes(pair.sides[0]), usedAxes(pair.sides[1])} {}

    MatchedCells run() && {
        matchAxes();
        setAside();
        for (const auto side : bothBuilds)
            if (pair_.sides.at(side))
                place(side, pair_.sides.at(side), false);
        if (pair_.control)
            place(pair_.controlled, pair_.control, true);
        for (auto& [at, match] : matches_) {
            match.at = at;
            result_.matches.push_back(std::move(match));
        }
        return std::move(result_);
    }

private:
    bool isIgnored(const UsedAxis& axis) const {
        return std::ranges::any_of(options_.ignored, [&](const std::string& name) {
            return findAxisAlike({{axis.name, {}}}, name, options_).has_value();
        });
    }

    void matchAxes() {
        std::map<std::size_t, Both<UsedAxis*>> found;
        for (const auto side : bothBuilds)
            for (std::size_t i = 0; i < used_.at(side).size() && !pair_.complete(); ++i)
                found[i].at(side) = &used_.at(side)[i];
        for (int step = 0; step < spellingSteps; ++step) {
            for (UsedAxis& one : used_[0]) {
                for (UsedAxis& other : used_[1]) {
                    if (one.matched || other.matched || isIgnored(one) ||
                        !spelledAlike(one.name, other.name, step, options_))
                        continue;
                    one.matched = other.matched = true;
                    found[one.source] = {&one, &other};
                }
            }
        }
        for (const auto& entry : found)
            addAxis(entry.second);
    }

    void addAxis(const Both<UsedAxis*>& twins) {
        Axis axis{(twins[0] != nullptr ? twins[0] : twins[1])->name, {}};
        Both<std::map<Value, Value>> spelling;
        std::map<Value, Value> plain;
        for (const auto side : bothBuilds) {
            UsedAxis* own = twins.at(side);
            if (own == nullptr)
                continue;
            own->matched = true;
            sources_.at(side).push_back(own->source);
            std::size_t shared = 0;
            for (const Value& value : own->values) {
                const auto twin =
                    side == 0 || spelling[0].contains(value) ? plain.end() : plain.find(plainValue(value));
                const Value& spelt = twin == plain.end() ? value : twin->second;
                spelling.at(side)[value] = spelt;
                if (side == 1 && spelling[0].contains(spelt))
                    ++shared;
                else
                    axis.values.push_back(value);
                if (side == 0)
                    plain.emplace(plainValue(value), value);
            }
            if (side == 1 && shared == 0 && pair_.complete())
                result_.disjoint.push_back(axis.name);
        }
        if (std::ranges::all_of(axis.values, &Value::isNumber))
            std::sort(axis.values.begin(), axis.values.end());
        std::map<Value, std::uint32_t> positions;
        for (const Value& value : axis.values)
            positions.emplace(value, static_cast<std::uint32_t>(positions.size()));
        for (const auto side : bothBuilds) {
            auto& own = positions_.at(side).emplace_back();
            for (const auto& [value, spelt] : spelling.at(side))
                own[value] = positions.at(spelt);
        }
        result_.axes.push_back(std::move(axis));
    }

    void setAside() {
        auto& aside = result_.setAside;
        for (const auto side : bothBuilds) {
            for (const UsedAxis& axis : used_.at(side)) {
                if (axis.matched)
                    continue;
                auto entry = std::ranges::find_if(
                    aside, [&](const auto& known) { return plainName(known.first) == plainName(axis.name); });
                if (entry == aside.end())
                    entry = aside.insert(aside.end(), {axis.name, {}});
                entry->second.at(side) = axis.values;
            }
        }
    }

    void place(std::size_t side, const GroupSource& source, bool isControl) {
        std::vector<std::pair<std::size_t, Value>> wanted;
        for (const Pin& pin : pins_)
            if (const auto axis = findAxisAlike(source.table->sweep().axes, pin.name, options_))
                wanted.emplace_back(*axis, plainValue(pin.value));
        std::vector<std::uint32_t> at(result_.axes.size());
        // Those that are asked about go first, so that one that is not never takes their place.
        for (const bool asked : {true, false}) {
            for (std::size_t nth = 0; nth < source.group->configurations.size(); ++nth) {
                if (asked != std::ranges::all_of(wanted, [&](const auto& pin) {
                        return plainValue(valueOn(source, pin.first, nth)) == pin.second;
                    }))
                    continue;
                for (std::size_t axis = 0; axis < at.size(); ++axis) {
                    const auto& positions = positions_.at(side)[axis];
                    const auto found = positions.find(valueOn(source, sources_.at(side)[axis], nth));
                    at[axis] = found == positions.end() ? noValue : found->second;
                }
                if (!isControl)
                    add(side, at, source.group->configurations[nth], asked);
                else if (const auto match = matches_.find(at);
                         match != matches_.end() && match->second.control == nullptr)
                    match->second.control = &source.group->configurations[nth];
            }
        }
    }

    void add(std::size_t side, const std::vector<std::uint32_t>& at, const Configuration& configuration,
             bool asked) {
        Match& match = matches_[at];
        if (match.sides.at(side) == nullptr) {
            match.sides.at(side) = &configuration;
            match.asked = match.asked && asked;
        } else if (asked) {
            refuseTwins(side, *match.sides.at(side), configuration);
        }
    }

    [[noreturn]] void refuseTwins(std::size_t side, const Configuration& one,
                                  const Configuration& other) const {
        const ConfigurationTable& table = *pair_.sides.at(side).table;
        for (const UsedAxis& axis : used_.at(side)) {
            if (axis.matched || table.row(one).at[axis.source] == table.row(other).at[axis.source])
                continue;
            Refusal::Remedies remedies;
            for (const Value& value : axis.values)
                remedies.pins.push_back({axis.name, value});
            throw Refusal(
                fmt::format("the {} sweep varies {}, which {}, so a cell has several counterparts",
                            ordinalOf.at(side), axis.name,
                            isIgnored(axis) ? "is ignored" : "the other does not have by that name"),
                remedies);
        }
        throw Refusal("the second sweep has values that differ only in their spelling");
    }

    const GroupPair& pair_;
    const std::vector<Pin>& pins_;
    const CompareOptions& options_;
    Both<std::vector<UsedAxis>> used_;
    /// For each matched axis: its position in either sweep, and where each of that sweep's values went.
    Both<std::vector<std::size_t>> sources_;
    Both<std::vector<std::map<Value, std::uint32_t>>> positions_;
    std::map<std::vector<std::uint32_t>, Match> matches_;
    MatchedCells result_;
};

} // namespace

MatchedCells matchCells(const GroupPair& pair, const std::vector<Pin>& pins, const CompareOptions& options) {
    return CellMatcher(pair, pins, options).run();
}

} // namespace plateau
