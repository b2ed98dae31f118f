#include "core/formats/import.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/hash.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

const std::map<std::string, std::optional<double> Facts::*> factColumns{
    {"registers", &Facts::registers},
    {"local_bytes", &Facts::localBytes},
    {"shared_bytes", &Facts::sharedBytes},
    {"blocks_per_sm", &Facts::blocksPerSm}};

ColumnRole roleOf(const std::string& name, const ImportOptions& options) {
    if (const auto chosen = options.roles.find(name); chosen != options.roles.end())
        return chosen->second;
    if (name == "median" || name == "time" || name.ends_with("_ms") || name == options.metric)
        return ColumnRole::metric;
    if (factColumns.contains(name))
        return ColumnRole::result;
    return columnRoleName.parse(name).value_or(ColumnRole::axis);
}

void addRow(Sweep& sweep, SweepIndex& index, const std::vector<ColumnPreview>& columns,
            const std::vector<std::string>& cells, Group group) {
    Row row;
    Facts facts;
    Summary given{.kind = SpreadKind::asGiven};
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto& name = columns[i].name;
        const auto number = parseNumber(cells[i]);
        switch (columns[i].role) {
        case ColumnRole::axis: row.at.push_back(index.value(index.axis(name), Value::parse(cells[i]))); break;
        case ColumnRole::kernel: group.kernel = cells[i]; break;
        case ColumnRole::shape: group.shape = cells[i]; break;
        case ColumnRole::device: group.device = cells[i]; break;
        case ColumnRole::reason: facts.reason = cells[i]; break;
        case ColumnRole::spread: given.spread = number; break;
        case ColumnRole::reps: given.reps = static_cast<std::uint32_t>(number.value_or(0)); break;
        case ColumnRole::status:
            row.status = statusName.parse(replaceAll(cells[i], "_", " ")).value_or(Status::failed);
            break;
        case ColumnRole::metric:
            group.metric.unit = name.ends_with("_ms") ? "ms" : "";
            if (number > 0)
                row.samples.push_back(*number);
            break;
        default:
            if (factColumns.contains(name))
                facts.*factColumns.at(name) = number;
        }
    }
    if (row.samples.empty() && row.status == Status::ok) {
        row.status = Status::failed;
        facts.reason = "it has no time";
    } else if (row.samples.size() == 1 && given.spread) {
        given.median = row.samples.front();
        row.given = given;
        row.samples.clear();
    }
    row.group = index.group(group);
    row.details = std::make_shared<const Facts>(std::move(facts));
    sweep.rows.push_back(std::move(row));
}

Sweep readTable(const std::filesystem::path& file, const ImportOptions& options, ImportPreview& preview) {
    const std::string text = readFile(file);
    const auto lines = split(text, '\n');
    const char separator = lines.front().find('\t') != std::string::npos ? '\t' : ',';
    for (const auto& name : split(lines.front(), separator))
        preview.columns.push_back({name, roleOf(name, options)});
    if (std::ranges::count(preview.columns, ColumnRole::metric, &ColumnPreview::role) == 0)
        throw Error("{}: no column holds a time; name one with --metric", file.string());
    preview.format = Format::table;

    Sweep sweep{.name = file.stem().string()};
    sweep.about = {{"file", file.string()}, {"format", "table"}, {"content", hashOf(text)}};
    SweepIndex index(sweep);
    for (std::size_t line = 1; line < lines.size(); ++line) {
        if (lines[line].empty())
            continue;
        auto cells = split(lines[line], separator);
        cells.resize(preview.columns.size());
        for (std::size_t i = 0; i < cells.size() && line <= 5; ++i)
            preview.columns[i].values.push_back(cells[i]);
        addRow(sweep, index, preview.columns, cells, {.askedShape = options.shape});
    }
    return sweep;
}

} // namespace

Sweep importFile(const std::filesystem::path& file, const ImportOptions& options) {
    ImportPreview preview;
    return readTable(file, options, preview);
}

ImportPreview previewImport(const std::filesystem::path& file, const ImportOptions& options) {
    ImportPreview preview;
    try {
        preview.sweep = std::make_shared<const Sweep>(readTable(file, options, preview));
    } catch (const Error& error) {
        preview.error = error.what();
    }
    return preview;
}

} // namespace plateau
