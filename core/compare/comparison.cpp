#include "core/compare/comparison.h"

#include "core/compare/fairness.h"
#include "core/compare/side_grids.h"
#include "core/model/known_facts.h"
#include "core/report/command_words.h"
#include "core/report/wording.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// A kernel that takes less than this share of its former time, unchecked, may have lost its work.
constexpr double emptiedRatio = 0.1;

bool isOk(const Configuration* configuration) {
    return configuration != nullptr && configuration->status == Status::ok;
}

Change changeWithoutTimings(const ComparedCell& cell) {
    const auto failed = [&](std::size_t side) {
        return cell.configurations.at(side) != nullptr &&
               cell.configurations.at(side)->status != Status::pruned;
    };
    if (cell.measured(0))
        return failed(1) ? Change::newlyFails : Change::onlyFirst;
    if (cell.measured(1))
        return failed(0) ? Change::newlyWorks : Change::onlySecond;
    return Change::neither;
}

/// A pair of timings has the build with a control first, which may be the comparison's second.
Judgement reversedJudgement(Judgement judgement) {
    judgement.ratio = 1 / judgement.ratio;
    if (judgement.change == Change::faster || judgement.change == Change::slower)
        judgement.change = judgement.change == Change::faster ? Change::slower : Change::faster;
    return judgement;
}

class Comparer {
public:
    Comparer(const Both<const ConfigurationTable*>& tables, const CompareOptions& options)
        : options_(options) {
        checkComparedNames(tables, options);
        result_.options = options;
        result_.requests = {tables[0]->sweep().request, tables[1]->sweep().request};
        result_.runCommands = {runCommand(tables[0]->sweep()), runCommand(tables[1]->sweep())};
        result_.together = measuredTogether(tables[0]->sweep(), tables[1]->sweep());
        result_.search = result_.together ? searchSummary(*tables[0]) : std::nullopt;
        std::vector<Pin> groupPins;
        for (const Pin& pin : options.view.pins) {
            const auto hasIt = [&](const ConfigurationTable* table) {
                return findAxisAlike(table->sweep().axes, pin.name, options).has_value();
            };
            (std::ranges::any_of(tables, hasIt) ? axisPins_ : groupPins).push_back(pin);
        }
        for (const ConfigurationTable* table : tables) {
            const SweepState state = table->sweep().state;
            result_.running = result_.running || state == SweepState::running;
            result_.incomplete =
                result_.incomplete || (state != SweepState::finished && state != SweepState::imported);
        }
        for (const GroupPair& pair : pairGroups(tables, groupPins, options))
            addGroup(pair);
    }

    Comparison run() && {
        checkOverlap();
        describeSides(pairs_.front(), result_);
        judge();
        judgeControl();
        for (std::size_t index = 0; index < pairs_.size(); ++index) {
            GroupComparison& group = result_.groups[index];
            for (const ComparedCell& cell : group.cells) {
                group.tally.add(cell);
                result_.tally.add(cell);
            }
            judgePicks(index);
            const auto grids = group.gridsThrough(group.focus().point);
            for (const auto side : bothBuilds)
                group.sides.at(side).grid = grids.at(side);
        }
        checkUnits();
        nameGroups();
        addComparisonWarnings(pairs_, result_);
        return std::move(result_);
    }

private:
    void addGroup(const GroupPair& pair) {
        const MatchedCells matched = matchCells(pair, axisPins_, options_);
        if (disjoint_.empty())
            disjoint_ = matched.disjoint;
        if (std::ranges::none_of(matched.matches, &Match::asked))
            return;
        const std::size_t index = pairs_.size();
        pairs_.push_back(pair);
        GroupComparison& group = result_.groups.emplace_back(layOutSides(pair, matched, options_));
        if (pair.complete())
            listDifferences(pair, matched, result_);
        std::size_t next = 0;
        for (const Match& match : matched.matches) {
            ComparedCell* cell = match.asked ? &group.cells[next++] : nullptr;
            if (cell != nullptr) {
                cell->change = changeWithoutTimings(*cell);
                overlap_ = overlap_ || (match.sides[0] != nullptr && match.sides[1] != nullptr);
            }
            if (!isOk(match.sides[0]) || !isOk(match.sides[1]))
                continue;
            const auto timing = [&](std::size_t side) {
                return pair.sides.at(side).timing(*match.sides.at(side));
            };
            timings_.push_back(
                {timing(pair.controlled), timing(1 - pair.controlled),
                 isOk(match.control) ? std::optional(pair.control.timing(*match.control)) : std::nullopt,
                 index, pair.metric.higherIsBetter, match.asked});
            owners_.push_back(cell);
        }
    }

    void checkOverlap() const {
        if (overlap_)
            return;
        if (!disjoint_.empty())
            throw Refusal("the sweeps have no cell in common, because they share no value of " +
                              joinAsList(disjoint_),
                          {.ignore = disjoint_});
        std::vector<std::string> pins;
        for (const Pin& pin : options_.view.pins)
            pins.push_back(pin.name + " = " + pin.value.text());
        throw Refusal("the sweeps have no cell in common" +
                      (pins.empty() ? "" : " with " + joinAsList(pins)));
    }

    void judge() {
        const auto judgements = judgeCells(timings_, options_.rule);
        std::vector<bool> codeTells;
        for (const GroupPair& pair : pairs_)
            codeTells.push_back(pair.complete() && codeTellsAll(pair));
        std::size_t overruled = 0;
        for (std::size_t i = 0; i < timings_.size(); ++i) {
            ComparedCell* cell = owners_[i];
            if (cell == nullptr)
                continue;
            const std::size_t index = timings_[i].family;
            Judgement judgement =
                pairs_[index].controlled == 0 ? judgements[i] : reversedJudgement(judgements[i]);
            const Facts& first = result_.groups[index].factsOf(*cell, 0);
            const Facts& second = result_.groups[index].factsOf(*cell, 1);
            if (codeTells[index] && !first.codeHash.empty() && first.codeHash == second.codeHash &&
                first.launch == second.launch) {
                overruled += judgement.change == Change::faster || judgement.change == Change::slower ? 1 : 0;
                judgement.change = Change::same;
                judgement.ground = Ground::sameCode;
            }
            cell->judgement = withheldIfEmptied(judgement, second);
            cell->change = cell->judgement->change;
        }
        if (overruled > 0)
            result_.warnings.push_back(
                {"same_code_differs",
                 fmt::format("Identical machine code ran at different speeds in {}, so something besides the "
                             "builds changed: the machine's state, or a library that they call.",
                             formatCount(overruled, "cell"))});
    }

    static Judgement withheldIfEmptied(Judgement judgement, const Facts& second) {
        if (judgement.change == Change::faster && judgement.ratio < emptiedRatio &&
            (second.buildVerified || !second.codeHash.empty()) && !second.outputVerified) {
            judgement.change = Change::unclear;
            judgement.ground = Ground::maybeEmptied;
        }
        return judgement;
    }

    void judgeControl() {
        std::vector<TimingPair> twins;
        for (const TimingPair& pair : timings_)
            if (pair.control)
                twins.push_back(
                    {pair.first, *pair.control, {}, pair.family, pair.higherIsBetter, pair.asked});
        if (twins.empty())
            return;
        const auto judgements = judgeCells(twins, options_.rule);
        result_.control.emplace();
        for (std::size_t i = 0; i < twins.size(); ++i)
            if (twins[i].asked)
                result_.control->add({.change = judgements[i].change, .judgement = judgements[i]});
    }

    void judgePicks(std::size_t index) {
        GroupComparison& group = result_.groups[index];
        Both<const ComparedCell*> picks{group.pickOf(0), group.pickOf(1)};
        if (picks[0] == nullptr || picks[1] == nullptr)
            return;
        group.picks = judgeAcross(index, picks);
        // Two picks on one plateau differ by chance, which must not pass for a change.
        const auto servesBoth = [&](const ComparedCell* cell) {
            return std::ranges::all_of(bothBuilds, [&](auto side) {
                const Reading& reading = group.reading(side);
                // A pick can be a spike, and so faster than the yardstick.
                return cell->measured(side) &&
                       (1 + reading.loss(*cell->configurations.at(side))) /
                                   (1 + std::min(0.0, reading.loss(*reading.focus()))) -
                               1 <=
                           std::max(reading.tolerance, reading.noise) + reading.margin;
            });
        };
        const auto* common = std::ranges::find_if(picks, servesBoth);
        group.shippedChange = common != picks.end() ? (*common)->judgement : group.picks;
        for (const auto side : bothBuilds)
            group.shipped.at(side) = static_cast<std::size_t>(
                (common != picks.end() ? *common : picks.at(side)) - group.cells.data());
    }

    /// The second cell in the second build against the first in the first.
    std::optional<Judgement> judgeAcross(std::size_t index, const Both<const ComparedCell*>& picks) const {
        const GroupComparison& group = result_.groups[index];
        if (picks[0] == picks[1])
            return picks[0]->judgement;
        const auto timing = [&](std::size_t side) {
            return GroupSource{&group.grid(side).table()}.timing(*picks.at(side)->configurations.at(side));
        };
        std::vector<TimingPair> pairs{{timing(0), timing(1), {}, index, pairs_[index].metric.higherIsBetter}};
        for (const TimingPair& pair : timings_)
            if (pair.family == index)
                pairs.emplace_back(pair).asked = false;
        return withheldIfEmptied(judgeCells(pairs, options_.rule).front(), group.factsOf(*picks[1], 1));
    }

    /// A figure without a unit that is a hundred times off is far likelier in another unit than so much
    /// faster.
    void checkUnits() const {
        const double ratio = result_.groups.front().tally.ratio().value_or(1);
        const auto& sides = pairs_.front().sides;
        if (!options_.force &&
            sides[0].group->group.metric.unit.empty() != sides[1].group->group.metric.unit.empty() &&
            std::max(ratio, 1 / ratio) > 100)
            throw Refusal(
                fmt::format("one sweep gives no unit, and their figures differ {} times over, so it is "
                            "hardly {}: state it with --unit",
                            formatFixed(std::max(ratio, 1 / ratio), 0), pairs_.front().metric.unit),
                {.force = true});
    }

    void nameGroups() {
        for (std::size_t index = 0; index < pairs_.size(); ++index) {
            auto& key = result_.groups[index].key;
            for (const auto side : bothBuilds)
                for (const auto& entry : groupKey(result_.groups[index].grid(side).group()))
                    if (entry.first != "build" && std::ranges::none_of(key, [&](const auto& known) {
                            return known.first == entry.first;
                        }))
                        key.push_back(entry);
        }
        for (GroupComparison& group : result_.groups) {
            std::vector<std::string> pieces;
            const Group& own = group.grid(0).group();
            for (const auto& entry : group.key)
                if (std::ranges::any_of(result_.groups, [&](const GroupComparison& other) {
                        return std::ranges::count(other.key, entry) == 0;
                    }))
                    pieces.push_back(entry.first == "shape" && !own.shape.empty() ? shapeText(own)
                                     : own.other.contains(entry.first) ? entry.first + " = " + entry.second
                                                                       : entry.second);
            group.title = oneLine(join(pieces, " · "));
        }
    }

    const CompareOptions& options_;
    std::vector<Pin> axisPins_;
    /// One for each of the result's groups.
    std::vector<GroupPair> pairs_;
    std::vector<TimingPair> timings_;
    /// The cell of each of `timings_`; null where it is not asked about.
    std::vector<ComparedCell*> owners_;
    std::vector<std::string> disjoint_;
    bool overlap_ = false;
    Comparison result_;
};

} // namespace

Comparison compareSweeps(std::shared_ptr<const Sweep> first, std::shared_ptr<const Sweep> second,
                         const CompareOptions& options) {
    const bool one = first == second;
    const ConfigurationTable firstTable(std::move(first));
    const auto secondTable = one ? std::nullopt : std::optional<ConfigurationTable>(std::move(second));
    return Comparer({&firstTable, one ? &firstTable : &*secondTable}, options).run();
}

bool hasTwoSides(const Sweep& sweep) {
    return hasSide(sweep, side::first) && hasSide(sweep, side::second);
}

} // namespace plateau
