// What a row of a table is, rather than how fast it was.

#include "core/formats/table/table.h"

#include "core/analysis/data/shape_check.h"
#include "core/model/shape.h"

namespace plateau::formats {
namespace {

void appendPart(std::string& text, std::string_view separator, std::string_view part) {
    text.append(text.empty() ? "" : separator).append(part);
}

/// Spells "m=512, n=512" and "512 X 512" as "512x512", and leaves what is no list of sizes as it is.
void tidyShape(Group& group) {
    std::vector<double> sizes;
    std::vector<std::string> names;
    for (const Dimension& dimension : parseShape(group.shape)) {
        sizes.push_back(dimension.size);
        if (!dimension.name.empty())
            names.push_back(dimension.name);
    }
    if (!sizes.empty())
        group.shape = formatShape(sizes);
    if (!names.empty() && names.size() == sizes.size())
        group.dimensions = join(names, ",");
}

/// `spellings` holds the first of each name's.
std::string textOf(const Table& table, const Column& column, std::size_t row,
                   std::map<std::string, std::string>& spellings) {
    const std::string_view cell = column.cells[row];
    if (column.role == ColumnRole::kernel || column.role == ColumnRole::device)
        return spellings.try_emplace(toLower(foldToAscii(cell)), cell).first->second;
    // A build's hash can be all digits, and "512,512" in a column called shape is two sizes.
    const bool isSize = column.role == ColumnRole::shape &&
                        (isProblemSize(column.name) || cell.find(',') == std::string_view::npos);
    const auto number = isSize ? parseQuantity(cell, table.decimalMark) : std::nullopt;
    return number && !number->unit ? formatExact(number->value) : std::string(cell);
}

void addLabel(Group& group, Group& own, const Column& column, const std::string& text) {
    if (column.role == ColumnRole::kernel || column.role == ColumnRole::device) {
        appendPart(column.role == ColumnRole::kernel ? own.kernel : own.device, " ", text);
    } else if (column.role == ColumnRole::shape) {
        appendPart(own.shape, "x", text);
        if (parseNumber(text) && column.heading.stem != "shape")
            appendPart(own.dimensions, ",", column.name);
    } else if (column.detail != Detail::askedShape || group.askedShape.empty()) {
        (column.detail == Detail::build        ? group.build
         : column.detail == Detail::scope      ? group.scope
         : column.detail == Detail::cache      ? group.cache
         : column.detail == Detail::askedShape ? group.askedShape
         : column.detail == Detail::dimensions ? own.dimensions
                                               : group.other[column.name]) = text;
    }
}

void addFact(Facts& facts, const Column& column, std::string_view cell, char decimalMark) {
    const auto quantity = parseQuantity(cell, decimalMark);
    const auto number = quantity ? std::optional(quantity->value) : std::nullopt;
    const Unit& unit = quantity && quantity->unit ? quantity->unit : column.heading.unit;
    const auto asFraction = [&] {
        return number && (*number > 1 || unit.kind == Unit::Kind::percent) ? *number / 100 : number;
    };
    const auto inBytes = [&] {
        const std::string name = toLower(unit.name);
        return number ? std::optional(*number * (isOneOf(name, "kb kib")   ? 1024
                                                 : isOneOf(name, "mb mib") ? 1 << 20
                                                                           : 1))
                      : std::nullopt;
    };
    switch (column.detail) {
    case Detail::baseline: facts.baseline = cell; break;
    case Detail::takenAt: facts.takenAt = cell; break;
    case Detail::deviceId: facts.deviceId = cell; break;
    case Detail::attempt: facts.attempt = static_cast<int>(std::clamp(number.value_or(0), 0.0, 1e6)); break;
    case Detail::outputCheck:
        facts.outputVerified = cell == "verified";
        if (cell == "agrees" && !facts.outputAgreed())
            facts.notes.emplace_back(crossCheckNote, "agrees with the others");
        break;
    case Detail::buildCheck: facts.buildVerified = cell == "verified"; break;
    case Detail::registers: facts.measure(fact::registers, number); break;
    case Detail::sharedBytes: facts.measure(fact::sharedBytes, inBytes()); break;
    case Detail::localBytes: facts.measure(fact::localBytes, inBytes()); break;
    case Detail::blocksPerSm: facts.measure(fact::blocksPerSm, number); break;
    case Detail::compileMs:
        facts.measure(fact::compileMs, number ? std::optional(unit.normalise(*number)) : std::nullopt);
        break;
    case Detail::occupancy: facts.measure(fact::occupancy, asFraction()); break;
    default:
        if (!number)
            facts.notes.emplace_back(column.name, cell);
        else if (const KnownMeasurement known = knownAs(column.name); known.unit == fractionUnit)
            facts.measure(column.name, asFraction());
        else if (known.hasColumn || known.higherIsBetter || (!known.unit.empty() && !unit))
            facts.measure(column.name, number);
        else
            facts.measurements.push_back({{column.name, unit.name, isRate(column.heading, unit)}, *number});
    }
}

} // namespace

void readGroups(Table& table, const Group& common, Sweep& sweep) {
    std::vector<Column*> columns;
    for (const ColumnRole role :
         {ColumnRole::kernel, ColumnRole::shape, ColumnRole::device, ColumnRole::group}) {
        auto found = table.withRole(role);
        // M x N x K, in whatever order the file has them.
        const auto place = [](const Column* column) {
            return std::string_view("mnk").find(column->heading.stem);
        };
        if (role == ColumnRole::shape &&
            std::ranges::all_of(found, [&](auto* column) { return place(column) < 3; }))
            std::ranges::stable_sort(found, {}, place);
        columns.insert(columns.end(), found.begin(), found.end());
    }
    const Column* baselines = table.withDetail(Detail::baseline);
    const std::array works{std::pair(table.withDetail(Detail::flops), &Group::flops),
                           std::pair(table.withDetail(Detail::bytes), &Group::bytes)};
    std::map<std::vector<std::uint32_t>, std::size_t> byCodes;
    std::map<std::string, std::string> spellings;
    std::vector<std::uint32_t> codes(columns.size() + 1);
    GroupFinder finder;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        std::ranges::transform(columns, codes.begin(), [&](auto* column) { return column->cells.code(row); });
        codes.back() = baselines != nullptr && baselines->cells.code(row) != 0 ? 1 : 0;
        const auto [known, isNew] = byCodes.try_emplace(codes);
        if (isNew) {
            Group group = common;
            Group own;
            for (const Column* column : columns)
                if (const std::string text = textOf(table, *column, row, spellings);
                    !text.empty() && !(column->role == ColumnRole::kernel && codes.back() == 1 &&
                                       equalsIgnoringCase(text, baselines->cells[row])))
                    addLabel(group, own, *column, text);
            for (const auto part : {&Group::kernel, &Group::device, &Group::shape, &Group::dimensions})
                if (!(own.*part).empty())
                    group.*part = own.*part;
            tidyShape(group);
            known->second = finder.place(std::move(group), sweep.groups);
        }
        if (sweep.groups.size() > maxGroups)
            throw Error("it has more than the limit of {} kernels, shapes and devices; make one of these an "
                        "axis with --column NAME=axis",
                        formatCount(maxGroups));
        sweep.rows[row].group = static_cast<std::uint32_t>(known->second);
    }
    // The work is a group's only if its rows agree on it.
    for (const auto& [column, work] : works) {
        std::vector<bool> seen(sweep.groups.size());
        for (std::size_t row = 0; column != nullptr && row < table.rows(); ++row) {
            const std::uint32_t group = sweep.rows[row].group;
            if (const auto amount = parseNumber(column->cells[row]); amount > 0)
                sweep.groups[group].*work =
                    !seen[group] || sweep.groups[group].*work == amount ? amount : std::nullopt;
            seen[group] = true;
        }
    }
}

FactFinder factFinder(Table& table) {
    std::vector<Column*> kept;
    std::vector<Column*> dropped;
    for (Column* column : table.withRole(ColumnRole::result))
        if (column->detail != Detail::unit && column->detail != Detail::flops &&
            column->detail != Detail::bytes)
            (table.rows() > maxRowsWithResults && (column->detail == Detail::none || column->cells.crowded())
                 ? dropped
                 : kept)
                .push_back(column);
    for (Column* column : dropped)
        column->cells = Cells();
    if (!dropped.empty())
        table.assumptions.push_back(fmt::format("With more than {} rows, the values of {} are not kept.",
                                                formatCount(maxRowsWithResults), listNames(dropped)));
    const bool shares = std::ranges::none_of(kept, [](auto* column) { return column->cells.crowded(); });
    std::map<std::pair<std::vector<std::uint32_t>, std::string>, std::shared_ptr<const Facts>> shared;
    return [&table, kept, shares, shared](std::size_t row, std::string reason) mutable {
        std::shared_ptr<const Facts> own;
        std::vector<std::uint32_t> codes(kept.size());
        std::ranges::transform(kept, codes.begin(), [&](auto* column) { return column->cells.code(row); });
        if (reason.empty() && std::ranges::count(codes, 0) == std::ssize(codes))
            return own;
        auto& found = shares ? shared[{std::move(codes), reason}] : own;
        if (!found) {
            Facts facts{.reason = std::move(reason)};
            for (const Column* column : kept)
                if (const std::string_view cell = column->cells[row]; !cell.empty())
                    addFact(facts, *column, cell, table.decimalMark);
            found = std::make_shared<const Facts>(std::move(facts));
        }
        return found;
    };
}

Detail factNamed(const ColumnHeading& heading) {
    const std::string& stem = heading.stem;
    if (isOneOf(stem, "registers regs nregs numregs registersperthread regsperthread"))
        return Detail::registers;
    if (isOneOf(stem, "sharedbytes smem smembytes sharedmem sharedmemory sharedmembytes sharedmemorybytes"))
        return Detail::sharedBytes;
    if (isOneOf(stem, "localbytes lmem localmemorybytes spillbytes"))
        return Detail::localBytes;
    if (isOneOf(stem, "compile compiletime") && heading.unit.kind == Unit::Kind::time)
        return Detail::compileMs;
    return stem == "blockspersm" ? Detail::blocksPerSm
           : stem == "occupancy" ? Detail::occupancy
           : stem == "timestamp" ? Detail::takenAt
                                 : Detail::none;
}

} // namespace plateau::formats
