#include "core/run/inspect/counter_set.h"

#include "core/support/lists.h"
#include "core/support/text.h"

#include <cmath>
#include <fmt/core.h>
#include <functional>

namespace plateau {
namespace {

constexpr double sectorBytes = 32;
constexpr double lanes = 32;

/// Gives a count by its name, or NaN. The formulas below are the only list of what is counted.
using Lookup = std::function<double(const std::string&)>;
using Figures = std::vector<std::pair<std::string_view, double>>;

double orZero(double count) {
    return std::isnan(count) ? 0 : count;
}

void addWork(const Lookup& count, Figures& figures) {
    const double instructions = count("smsp__inst_executed.sum");
    const double active = count("smsp__thread_inst_executed.sum") / instructions;
    double operations =
        2 * active *
        (count("sm__inst_executed_pipe_fma.sum") + orZero(count("sm__inst_executed_pipe_fp64.sum")));
    // Each generation has its own names for these, and none has two for the same work.
    for (const char* types : {"bf16_dst_fp32", "tf32_dst_fp32", "fp16", "fp16_dst_fp16", "fp16_dst_fp32",
                              "fp8", "fp8_dst_fp32", "fp4_fp6_fp8_dst_fp32", "int8", "fp64"})
        operations += orZero(count(fmt::format("sm__ops_path_tensor_src_{}.sum", types)));
    const auto share = [&](const char* unit) {
        return count(fmt::format("{}.avg.pct_of_peak_sustained_active", unit)) / 100;
    };
    const double cycles = count("sm__cycles_active.avg");
    figures.insert(figures.end(), {{counter::smCycles, count("sm__cycles_active.max")},
                                   {counter::smsBusy, cycles / count("sm__cycles_active.max")},
                                   {counter::occupancy, share("sm__warps_active")},
                                   {counter::blocks, count("sm__ctas_launched.sum")},
                                   {counter::instructions, instructions},
                                   {counter::activeLanes, std::min(active, lanes)},
                                   {counter::operations, operations},
                                   {counter::issue, count("smsp__issue_active.avg") / cycles},
                                   {counter::fmaPipe, share("sm__pipe_fma_cycles_active")},
                                   {counter::aluPipe, share("sm__pipe_alu_cycles_active")},
                                   {counter::fp64Pipe, share("sm__pipe_fp64_cycles_active")},
                                   {counter::specialPipe, share("sm__inst_executed_pipe_xu")},
                                   {counter::tensorPipe, share("sm__pipe_tensor_cycles_active")},
                                   {counter::l1Pipe, count("l1tex__data_pipe_lsu_wavefronts.avg") / cycles}});
}

void addMemory(const Lookup& count, double seconds, Figures& figures) {
    const auto inL1 = [&](const char* what, const char* space, const char* one, const char* other) {
        const auto of = [&](const char* operation) {
            return count(fmt::format("l1tex__t_{}_pipe_lsu_mem_{}_op_{}.sum", what, space, operation));
        };
        return of(one) + of(other);
    };
    const auto busy = [&](const std::string& work, const char* unit) {
        return count(work) / count(work + ".peak_sustained") /
               count(fmt::format("{}__cycles_elapsed.avg.per_second", unit)) / seconds;
    };
    const double requests = inL1("requests", "global", "ld", "st");
    const double sectors = inL1("sectors", "global", "ld", "st");
    const double conflicts = count("l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum");
    double l2Busy = NAN;
    for (const char* part :
         {"t_sectors", "t_tag_requests", "lts2xbar_cycles_active", "xbar2lts_cycles_active"})
        l2Busy = std::fmax(l2Busy, busy(fmt::format("lts__{}.sum", part), "lts"));
    const double l2Sectors = count("lts__t_sectors_srcunit_tex.sum");
    figures.insert(
        figures.end(),
        {{counter::sharedAccesses, count("l1tex__data_pipe_lsu_wavefronts_mem_shared.sum") - conflicts},
         {counter::bankConflicts, conflicts},
         {counter::sharedAtomics, count("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum")},
         {counter::globalRequests, requests},
         {counter::sectorsPerRequest, sectors / requests},
         {counter::sectorUse,
          std::min(count("smsp__sass_data_bytes_mem_global.sum") / sectorBytes / sectors, 1.0)},
         {counter::localTraffic, sectorBytes * inL1("sectors", "local", "ld", "st")},
         {counter::l1HitRate, count("l1tex__t_sectors_lookup_hit.sum") / count("l1tex__t_sectors.sum")},
         {counter::l2Traffic, sectorBytes * l2Sectors},
         {counter::l2HitRate, std::min(count("lts__t_sectors_srcunit_tex_lookup_hit.sum") / l2Sectors, 1.0)},
         {counter::dramTraffic, count("dram__bytes.sum")},
         {counter::atomics, inL1("requests", "global", "atom", "red")},
         {counter::l2Busy, l2Busy},
         {counter::dramBusy, busy("dram__bytes.sum", "dram")},
         {counter::atomicsBusy, busy("lts__d_atomic_input_cycles_active.max", "lts")}});
}

void addStalls(const Lookup& count, Figures& figures) {
    for (const auto& [name, reason] : {std::pair("stall_memory", "long_scoreboard"),
                                       {"stall_shared", "short_scoreboard"},
                                       {"stall_barrier", "barrier"},
                                       {"stall_shared_queue", "mio_throttle"},
                                       {"stall_memory_queue", "lg_throttle"},
                                       {"stall_pipe", "math_pipe_throttle"},
                                       {"stall_dispatch", "dispatch_stall"},
                                       {"stall_dependency", "wait"},
                                       {"stall_fetch", "no_instruction"},
                                       {"stall_tensor", "gmma"}})
        figures.emplace_back(name, count(fmt::format("smsp__warps_issue_stalled_{}.sum", reason)) /
                                       count("smsp__inst_executed.sum"));
}

Figures figuresOf(const Lookup& count, bool onCard, double ms) {
    // As linux/perf_event.h numbers them. Type 0 is the hardware's, and type 3 a cache's.
    if (!onCard)
        return {{counter::cpuCycles, count("0:0")},
                {counter::instructions, count("0:1")},
                {counter::cacheMisses, count("0:3")},
                {counter::branchMisses, count("0:5")},
                {counter::l1Misses, count("3:65536")}};
    Figures figures;
    addWork(count, figures);
    addMemory(count, ms / 1e3, figures);
    addStalls(count, figures);
    return figures;
}

std::vector<std::string> listCounters(bool onCard) {
    std::vector<std::string> names;
    figuresOf(
        [&](const std::string& name) {
            addMissing(names, {name});
            return NAN;
        },
        onCard, 1);
    return names;
}

} // namespace

const std::vector<std::string>& countersToAsk(bool onCard) {
    static const auto ofCard = listCounters(true);
    static const auto ofProcessor = listCounters(false);
    return onCard ? ofCard : ofProcessor;
}

std::vector<Measurement> measurementsOf(const Counts& counts, bool onCard, double ms) {
    const auto lookup = [&](const std::string& name) {
        return counts.contains(name) ? counts.at(name) : NAN;
    };
    std::vector<Measurement> measurements;
    for (const auto& [name, value] : figuresOf(lookup, onCard, ms))
        if (std::isfinite(value)) // Counts from different passes can differ by a little less than nothing.
            measurements.push_back({metricNamed(name), std::max(value, 0.0)});
    return measurements;
}

std::string withRemedy(const std::string& reason) {
    constexpr std::array<std::pair<const char*, const char*>, 7> remedies{{
        {"INSUFFICIENT_PRIVILEGES",
         "the driver allows them to root only. An administrator allows them to all with `options nvidia "
         "NVreg_RestrictProfilingToAdminUsers=0` in /etc/modprobe.d; a container needs --cap-add=SYS_ADMIN"},
        {"libcupti", "CUPTI was not found. `plateau doctor` gives the command that installs it"},
        {"older than 12.6",
         "they need CUPTI 12.6 or later. `plateau doctor` gives the command that installs it"},
        {"HARDWARE_BUSY",
         "another program holds them. Stop Nsight, or pause DCGM with `dcgmi profile --pause`"},
        {"MULTIPLE_SUBSCRIBERS", "another profiler runs in the same process. Run without it"},
        {"Permission denied", "the kernel forbids them. `sysctl kernel.perf_event_paranoid=2` allows them"},
        {"No such file",
         "the processor shows none, as in most virtual machines. Its host can pass them through"},
    }};
    for (const auto& [sign, remedy] : remedies)
        if (reason.find(sign) != std::string::npos)
            return remedy;
    return reason + (reason.starts_with("cupti")
                         ? ". Try `ncu` on any kernel: where that fails too, it says why"
                     : reason.starts_with("perf") ? ". A container needs --cap-add=PERFMON"
                                                  : "");
}

} // namespace plateau
