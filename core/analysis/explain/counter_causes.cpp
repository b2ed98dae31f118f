#include "core/analysis/explain/counter_causes.h"

#include "core/analysis/plateau/reading.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr double fairShare = 0.2;
/// A unit that is busy for less of the time, or far less than the busiest one, does its extra work unnoticed.
constexpr double leastBusy = 0.45;
constexpr double leastOfBusiest = 0.7;
/// Where a unit is this busy with extra work, more warps would only wait for it.
constexpr double saturated = 0.8;
/// Warps wait for whatever is the cause, so a wait is named only where less than this is accounted for.
constexpr double mostlyExplained = 0.6;
constexpr double leastChange = 0.05;
constexpr std::size_t mostCauses = 3;

constexpr std::array pipes{counter::fmaPipe, counter::aluPipe, counter::fp64Pipe, counter::specialPipe,
                           counter::tensorPipe};
constexpr std::array memories{counter::l2Busy, counter::dramBusy, counter::atomicsBusy};

/// Zero unless it grows.
double growth(double before, double after) {
    return after > before ? std::log(after / std::max(before, after * 1e-6)) : 0;
}

/// Collects the causes of one pair. Times are in milliseconds.
class Account {
public:
    Account(const CellProfile& fast, const CellProfile& slow) : fast_(fast), slow_(slow) {}

    /// Several units may show the same cause. They work side by side, so the greatest time counts.
    void add(CauseKind kind, double ms, std::initializer_list<std::string_view> counters, double weight = 1) {
        const double share = std::min(ms / (slow_.ms - fast_.ms), 1.0);
        if (!(share >= fairShare))
            return;
        Entry entry{{kind, share}, weight * ms};
        for (const std::string_view name : counters)
            entry.cause.counters.push_back({name, fast_[name], slow_[name]});
        const auto known = std::ranges::find_if(entries_, [&](const Entry& one) {
            return one.cause.kind == kind && one.cause.counters.front().name == *counters.begin();
        });
        if (known == entries_.end())
            entries_.push_back(std::move(entry));
        else if (entry.rank > known->rank)
            *known = std::move(entry);
    }

    double explained() const {
        double total = 0;
        for (const Entry& entry : entries_)
            total += entry.cause.share;
        return total;
    }

    std::vector<MeasuredCause> ranked() && {
        std::ranges::stable_sort(entries_, std::greater(), &Entry::rank);
        std::vector<MeasuredCause> causes;
        for (Entry& entry : std::span(entries_).first(std::min(entries_.size(), mostCauses)))
            causes.push_back(std::move(entry.cause));
        return causes;
    }

private:
    struct Entry {
        MeasuredCause cause;
        double rank = 0;
    };

    const CellProfile& fast_;
    const CellProfile& slow_;
    std::vector<Entry> entries_;
};

class CardCauses {
public:
    CardCauses(const CellProfile& fast, const CellProfile& slow)
        : fast_(fast), slow_(slow), account_(fast, slow),
          cyclesPerMs_(std::max(
              {fast[counter::smCycles] / fast.ms, slow[counter::smCycles] / slow.ms, leastClock(slow)})) {
        for (const std::string_view unit : {counter::issue, counter::l1Pipe})
            busiest_ = std::max(busiest_, use(unit));
        for (const std::string_view unit : pipes)
            busiest_ = std::max(busiest_, use(unit));
        for (const std::string_view unit : memories)
            busiest_ = std::max(busiest_, use(unit));
    }

    std::vector<MeasuredCause> find() && {
        addL1();
        addMemory();
        addInstructions();
        if (ratio(counter::smsBusy) < 1 - leastChange / 2)
            account_.add(CauseKind::idleSms, runningTime() * (1 - ratio(counter::smsBusy)),
                         {counter::smsBusy});
        if (busiest_ < saturated || account_.explained() < mostlyExplained)
            addOccupancy();
        if (account_.explained() < mostlyExplained)
            addStall();
        return std::move(account_).ranked();
    }

private:
    /// Cycles over the median fall short of the clock where the host or transfers take part of the time.
    /// Under load, a card runs up to a quarter below the clock that it reports.
    static double leastClock(const CellProfile& cell) {
        const auto& conditions = cell.facts->conditions;
        return conditions.empty() ? 0 : 0.75 * 1e3 * conditions.back().smClockMhz.value_or(0);
    }
    double runningTime() const { return slow_[counter::smCycles] / cyclesPerMs_; }
    double ratio(std::string_view name) const {
        return fast_[name] > 0 ? slow_[name] / fast_[name] : HUGE_VAL;
    }
    double growthOf(std::string_view name) const { return growth(fast_[name], slow_[name]); }
    bool falls(std::string_view rate) const { return fast_[rate] - slow_[rate] >= leastChange; }

    /// How long the unit is at work, in the average SM or in the memory system.
    double demand(const CellProfile& cell, std::string_view unit) const {
        return std::ranges::count(memories, unit) > 0
                   ? cell[unit] * cell.ms
                   : cell[unit] * cell[counter::smsBusy] * cell[counter::smCycles] / cyclesPerMs_;
    }
    /// In the slower cell, over the time that SMs are busy.
    double use(std::string_view unit) const {
        return std::min(demand(slow_, unit) / runningTime() / slow_[counter::smsBusy], 1.0);
    }
    /// Zero where the unit has time to spare.
    double extra(std::string_view unit) const {
        return use(unit) >= std::max(leastBusy, leastOfBusiest * busiest_)
                   ? std::max(demand(slow_, unit) - demand(fast_, unit), 0.0)
                   : 0;
    }
    void add(CauseKind kind, std::string_view unit, double ms,
             std::initializer_list<std::string_view> counters) {
        account_.add(kind, ms, counters, std::pow(use(unit) / busiest_, 2));
    }

    /// The logarithms of the factors by which each thing makes the SMs ask for more bytes.
    struct Asked {
        double spills = 0;
        double coalescing = 0;
        double more = 0;
        /// How many more bytes that is.
        double bytes = 0;

        double total() const { return spills + coalescing + more; }
        Asked scaledTo(double growth) const {
            const double factor = total() > 0 ? growth / total() : 0;
            return {spills * factor, coalescing * factor, more * factor, bytes};
        }
    };
    Asked asked() const {
        const auto global = [](const CellProfile& cell) {
            return 32 * cell[counter::globalRequests] * cell[counter::sectorsPerRequest];
        };
        const double all = growth(global(fast_) + fast_[counter::localTraffic],
                                  global(slow_) + slow_[counter::localTraffic]);
        const double local = std::max(slow_[counter::localTraffic] - fast_[counter::localTraffic], 0.0);
        const double spills =
            local > 0 ? all * local / (local + std::max(global(slow_) - global(fast_), 0.0)) : 0;
        const double coalescing =
            falls(counter::sectorUse)
                ? std::min(growth(slow_[counter::sectorUse], fast_[counter::sectorUse]), all - spills)
                : 0;
        return {spills, coalescing, all - spills - coalescing,
                local + std::max(global(slow_) - global(fast_), 0.0)};
    }

    /// Shares a unit's extra time out among what made its traffic grow. `missing` is the growth that misses
    /// in the caches above it add, which `hitRate` is to show.
    void addTraffic(std::string_view unit, double ms, std::string_view traffic, Asked parts, double missing,
                    std::string_view hitRate) {
        if (!falls(hitRate))
            parts.more += std::exchange(missing, 0);
        const double each = ms / (parts.total() + missing);
        add(CauseKind::spills, unit, each * parts.spills, {counter::localTraffic});
        add(CauseKind::coalescing, unit, each * parts.coalescing,
            {counter::sectorUse, counter::sectorsPerRequest});
        add(CauseKind::cache, unit, each * missing, {hitRate, traffic});
        if (ratio(traffic) > 1 + leastChange)
            add(CauseKind::traffic, unit, each * parts.more, {traffic});
    }

    /// Its pipe takes a cycle for each access, and one more for each conflict.
    void addL1() {
        const double all = extra(counter::l1Pipe);
        const auto timeOf = [&](std::string_view name) {
            return std::max(slow_[name] - fast_[name], 0.0) / slow_.property("sm_count") / cyclesPerMs_;
        };
        const double atomics = timeOf(counter::sharedAtomics);
        const double conflicts = timeOf(counter::bankConflicts);
        const double shared = timeOf(counter::sharedAccesses);
        // The turns that atomics take at one address count as conflicts too.
        if (2 * atomics > conflicts + shared) {
            add(CauseKind::atomics, counter::l1Pipe, std::min(atomics, all), {counter::sharedAtomics});
        } else {
            add(CauseKind::bankConflicts, counter::l1Pipe, std::min(conflicts, all),
                {counter::bankConflicts});
            if (ratio(counter::sharedAccesses) > 1 + leastChange)
                add(CauseKind::traffic, counter::l1Pipe, std::min(shared, all), {counter::sharedAccesses});
        }
        addTraffic(counter::l1Pipe, all - conflicts - shared, counter::globalRequests, asked(), 0,
                   counter::l1HitRate);
    }

    void addMemory() {
        const double inL2 = growthOf(counter::l2Traffic);
        // Bulk copies go past the L1, so what the SMs ask of it may be only a part of the growth.
        Asked parts = asked();
        const double extraBytes = slow_[counter::l2Traffic] - fast_[counter::l2Traffic];
        const double own = extraBytes > 0 ? inL2 * std::min(parts.bytes / extraBytes, 1.0) : 0;
        parts = parts.scaledTo(falls(counter::l1HitRate) ? std::min(own, parts.total()) : own);
        const double missingL1 = inL2 - parts.total();
        // Fills from DRAM keep the L2 busy too, and those are the DRAM's to explain.
        const double ownTime = demand(slow_, counter::l2Busy) * (1 - std::exp(-inL2));
        addTraffic(counter::l2Busy, std::min(extra(counter::l2Busy), ownTime), counter::l2Traffic, parts,
                   missingL1, counter::l1HitRate);
        parts.more += missingL1;
        addTraffic(counter::dramBusy, extra(counter::dramBusy), counter::dramTraffic, parts,
                   std::max(growthOf(counter::dramTraffic) - inL2, 0.0), counter::l2HitRate);
        add(CauseKind::atomics, counter::atomicsBusy, extra(counter::atomicsBusy),
            {counter::atomicsBusy, counter::atomics});
    }

    /// A pipe's extra work is put down to the instructions, as far as those grew with it.
    void addInstructions() {
        const double more = growthOf(counter::instructions);
        const double idleLanes =
            std::min(growth(slow_[counter::activeLanes], fast_[counter::activeLanes]), more);
        const double spilling =
            std::max(slow_[counter::localTraffic] - fast_[counter::localTraffic], 0.0) / 128;
        const double spills =
            more > 0
                ? (more - idleLanes) *
                      std::min(spilling / (slow_[counter::instructions] - fast_[counter::instructions]), 1.0)
                : 0;
        const auto shareOut = [&](std::string_view unit) {
            const double own = std::max(growth(demand(fast_, unit), demand(slow_, unit)), more);
            const double each = extra(unit) / own;
            // Tensor instructions are too few to show in the count of all.
            const bool apart = unit == counter::tensorPipe || (unit != counter::issue && 2 * more < own);
            if (apart)
                return add(CauseKind::pipe, unit, extra(unit), {unit, counter::smsBusy, counter::smCycles});
            add(CauseKind::partialWarp, unit, each * idleLanes,
                {counter::activeLanes, counter::instructions});
            add(CauseKind::spills, unit, each * spills, {counter::localTraffic});
            add(CauseKind::instructions, unit, each * (more - idleLanes - spills), {counter::instructions});
        };
        shareOut(counter::issue);
        std::ranges::for_each(pipes, shareOut);
    }

    /// The share of its pace that an SM has lost: in issuing, or in the tensor pipe, which needs few
    /// instructions.
    double slowing() const {
        const bool byTensor = fast_[counter::tensorPipe] > fast_[counter::issue];
        return 1 - ratio(byTensor ? counter::tensorPipe : counter::issue);
    }

    /// Fewer warps cost time only as far as the SM then slows.
    void addOccupancy() {
        if (ratio(counter::occupancy) < 1 - leastChange)
            account_.add(CauseKind::occupancy,
                         runningTime() * std::min(1 - ratio(counter::occupancy), slowing()),
                         {counter::occupancy});
    }

    /// A warp's cycles for each instruction are the sum of its waits, so a wait's growth is a share of the
    /// time.
    void addStall() {
        const double warpsOfScheduler =
            slow_[counter::occupancy] * slow_.property("max_threads_per_sm") / 32 / 4;
        const double cyclesEach = warpsOfScheduler / slow_[counter::issue];
        const auto rise = [&](const KnownMeasurement& known) {
            const bool isStall =
                known.name.starts_with(counter::stallPrefix) && ratio(known.name) > 1 + 2 * leastChange;
            return isStall ? slow_[known.name] - fast_[known.name] : 0;
        };
        const KnownMeasurement& worst = *std::ranges::max_element(knownCounters, {}, rise);
        // More warps wait longer each without any loss, so it counts only as far as the SM slowed.
        const double ms = runningTime() * std::min(rise(worst) / cyclesEach, slowing());
        if (!addWaitedFor(worst.name, ms))
            account_.add(CauseKind::stall, ms, {worst.name});
    }

    /// Where warps wait for memory and there is plainly more to wait for, that is the cause.
    bool addWaitedFor(std::string_view stall, double ms) {
        const double plainly = std::log(1 + cliffLoss);
        const Asked parts = asked();
        const auto accesses = [](const CellProfile& cell) {
            return cell[counter::sharedAccesses] + cell[counter::bankConflicts];
        };
        const bool forMemory = stall.starts_with("stall_memory");
        if (forMemory && parts.spills > std::max(plainly, parts.total() / 2))
            account_.add(CauseKind::spills, ms, {counter::localTraffic});
        else if (forMemory && parts.coalescing > std::max(plainly, parts.total() / 2))
            account_.add(CauseKind::coalescing, ms, {counter::sectorUse, counter::sectorsPerRequest});
        else if (forMemory && falls(counter::l2HitRate) && use(counter::dramBusy) > leastBusy / 2 &&
                 growthOf(counter::dramTraffic) - growthOf(counter::l2Traffic) > plainly)
            account_.add(CauseKind::cache, ms, {counter::l2HitRate, counter::dramTraffic});
        else if (stall.starts_with("stall_shared") &&
                 growth(accesses(fast_), accesses(slow_)) - growthOf(counter::sharedAccesses) > plainly)
            account_.add(CauseKind::bankConflicts, ms, {counter::bankConflicts});
        else
            return false;
        return true;
    }

    const CellProfile& fast_;
    const CellProfile& slow_;
    Account account_;
    double cyclesPerMs_;
    double busiest_ = 0;
};

/// A processor does not count what a miss costs, so each is taken at the least that it usually does, in
/// cycles.
std::vector<MeasuredCause> processorCauses(const CellProfile& fast, const CellProfile& slow) {
    Account account(fast, slow);
    const double cyclesPerMs = slow[counter::cpuCycles] / slow.ms;
    const double lost = std::max(slow[counter::cpuCycles] - fast[counter::cpuCycles], 0.0);
    const double perInstruction = std::min({fast[counter::cpuCycles] / fast[counter::instructions],
                                            slow[counter::cpuCycles] / slow[counter::instructions], 1.0});
    for (const auto& [kind, name, cycles] :
         {std::tuple(CauseKind::instructions, counter::instructions, perInstruction),
          {CauseKind::branchMisses, counter::branchMisses, 12.0},
          {CauseKind::cache, counter::cacheMisses, 20.0},
          {CauseKind::cache, counter::l1Misses, 2.0}})
        if (slow[name] > fast[name] * (1 + leastChange))
            account.add(kind, std::min((slow[name] - fast[name]) * cycles, lost) / cyclesPerMs, {name});
    return std::move(account).ranked();
}

} // namespace

std::vector<MeasuredCause> measuredCauses(const CellProfile& fast, const CellProfile& slow) {
    if (!fast.facts->isProfiled() || !slow.facts->isProfiled() || fast.ms <= 0 ||
        slow.ms < fast.ms * (1 + leastMargin) || fast.isOfCard() != slow.isOfCard() ||
        fast[fact::elements] != slow[fact::elements])
        return {};
    if (!slow.isOfCard())
        return processorCauses(fast, slow);
    if (slow.property("sm_count") <= 0 || slow.property("sm_count") != fast.property("sm_count"))
        return {};
    return CardCauses(fast, slow).find();
}

std::vector<CounterChange> leadingChanges(const CellProfile& first, const CellProfile& second,
                                          std::size_t limit) {
    const auto causes = measuredCauses(first, second);
    auto changes = counterChanges(first, second);
    std::size_t others = 0;
    std::erase_if(changes, [&](const CounterChange& change) {
        return std::ranges::none_of(
                   causes, [&](auto& cause) { return cause.counters.front().name == change.name; }) &&
               ++others + causes.size() > limit;
    });
    return changes;
}

} // namespace plateau
