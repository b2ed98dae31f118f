#include "core/analysis/explain/roofline.h"

#include <algorithm>

namespace plateau {
namespace {

std::string_view arithmeticPipe(const CellProfile& cell) {
    // A few moves and half-precision instructions go through the tensor pipe of any kernel.
    if (cell[counter::tensorPipe] > std::max(0.05, cell[counter::fmaPipe] / 4))
        return counter::tensorPipe;
    return cell[counter::fp64Pipe] > cell[counter::fmaPipe] ? counter::fp64Pipe : counter::fmaPipe;
}

Bound boundOf(const CellProfile& cell, const Roofline& roofline) {
    const RooflinePoint& point = roofline.focus;
    std::vector<Bound> all{{counter::dramTraffic, point.dramBytes / point.seconds / roofline.dram},
                           {counter::l2Traffic, point.l2Bytes / point.seconds / roofline.l2},
                           {counter::atomicsBusy, cell[counter::atomicsBusy]}};
    for (const std::string_view unit : {counter::fmaPipe, counter::tensorPipe, counter::fp64Pipe,
                                        counter::aluPipe, counter::specialPipe, counter::l1Pipe})
        all.push_back({unit, cell[unit] * cell[counter::smsBusy]});
    // Every instruction of a pipe takes an issue slot too, so a full pipe is the better answer.
    const Bound busiest = std::ranges::max(all, {}, &Bound::share);
    const Bound issue{counter::issue, cell[counter::issue] * cell[counter::smsBusy]};
    return issue.share > 1.15 * busiest.share ? issue : busiest;
}

} // namespace

double Roofline::allowed(const RooflinePoint& point) const {
    return std::min(
        {compute, dram * point.operations / point.dramBytes, l2 * point.operations / point.l2Bytes});
}

std::optional<Roofline> rooflineOf(const Reading& reading) {
    const Terrain& terrain = *reading.terrain;
    if (reading.focus() == nullptr)
        return std::nullopt;
    CellProfile cell = profileOf(terrain, *reading.focus());
    Roofline roofline{.dram = cell.property(limit::dram),
                      .l2 = cell.property(limit::l2),
                      .stated = terrain.group().flops > 0};
    if (roofline.dram <= 0 || roofline.l2 <= 0 || cell.ms <= 0)
        return std::nullopt;
    for (const Configuration* one : terrain.ranking()) {
        const CellProfile own{&terrain.table().row(*one).facts()};
        if (own.isOfCard())
            roofline.points.push_back(
                {one, roofline.stated ? *terrain.group().flops : std::max(own[counter::operations], 1.0),
                 one->summary.median / 1e3, std::max(own[counter::dramTraffic], 32.0),
                 std::max(own[counter::l2Traffic], 32.0)});
    }
    if (roofline.points.empty())
        return std::nullopt;
    const auto pick = std::ranges::find(roofline.points, reading.focus(), &RooflinePoint::configuration);
    roofline.focus = pick != roofline.points.end() ? *pick : roofline.points.front();
    cell = profileOf(terrain, *roofline.focus.configuration);
    roofline.pipe = arithmeticPipe(cell);
    // What tensor cores can do depends on the type and the instruction, so it is taken from this kernel.
    roofline.compute = roofline.pipe == counter::tensorPipe
                           ? std::max(cell[counter::operations], roofline.focus.operations) /
                                 roofline.focus.seconds / (cell[counter::tensorPipe] * cell[counter::smsBusy])
                           : cell.property(roofline.pipe == counter::fp64Pipe ? limit::fp64 : limit::fp32);
    roofline.bound = boundOf(cell, roofline);
    return roofline.compute > 0 ? std::optional(roofline) : std::nullopt;
}

} // namespace plateau
