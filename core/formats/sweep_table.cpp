#include "core/formats/sweep_table.h"

#include "core/analysis/data/configuration_table.h"
#include "core/formats/input/encoding.h"
#include "core/formats/sweep_json.h"
#include "core/formats/table/roles.h"
#include "core/model/known_facts.h"
#include "core/model/row_summary.h"
#include "core/model/shape.h"

#include <set>

namespace plateau::formats {
namespace {

/// More samples than this go in one cell, as a list.
constexpr std::size_t maxSampleColumns = 64;

/// One line of the table: a row, with the figures of all its repeats in sweep.tsv.
struct OutputLine {
    const Row* row;
    const Group* group;
    Status status;
    std::optional<Summary> summary;
};

class TableWriter {
public:
    using Spell = std::function<std::string(const OutputLine&)>;

    explicit TableWriter(std::vector<OutputLine> lines) : lines_(std::move(lines)) {}

    void add(std::string name, Spell spell) { columns_.emplace_back(std::move(name), std::move(spell)); }
    /// Only if some line has something in it.
    void addIfUsed(std::string name, Spell spell) {
        if (std::ranges::any_of(lines_, [&](auto& line) { return !spell(line).empty(); }))
            add(std::move(name), std::move(spell));
    }
    /// Only if it tells lines apart.
    void addIfVaries(std::string name, Spell spell) {
        if (std::ranges::any_of(lines_, [&](auto& line) { return spell(line) != spell(lines_.front()); }))
            add(std::move(name), std::move(spell));
    }

    std::string text(char separator) const {
        std::string text;
        for (const auto& column : columns_)
            text.append(cell(column.first, separator)).push_back(separator);
        text.back() = '\n';
        for (const OutputLine& line : lines_) {
            for (const auto& column : columns_)
                text.append(cell(column.second(line), separator)).push_back(separator);
            text.back() = '\n';
        }
        return text;
    }

private:
    static std::string cell(std::string_view plain, char separator) {
        std::string text = guardFormula(validUtf8(std::string(plain)));
        // A spreadsheet may split at semicolons instead, and a line that starts with # is a comment.
        const bool needsQuotes =
            text.find_first_of(std::string{separator, ';', '"', '\t', '\n', '\r'}) != std::string::npos ||
            text.starts_with('#') || text.starts_with("//") || text.starts_with('{') || text.starts_with('`');
        return needsQuotes ? '"' + replaceAll(text, "\"", "\"\"") + '"' : text;
    }

    std::vector<OutputLine> lines_;
    std::vector<std::pair<std::string, Spell>> columns_;
};

std::string spellNumber(const std::optional<double>& number) {
    return number ? formatExact(*number) : "";
}

/// With its unit, unless its name implies that.
std::string spellResult(const Facts& facts, const std::string& name, const std::string& impliedUnit) {
    for (const auto& [metric, value, samples] : facts.measurements)
        if (metric.name == name)
            return formatExact(value) +
                   (metric.unit == impliedUnit || metric.unit == knownAs(name).unit ? "" : " " + metric.unit);
    const auto note = std::ranges::find(facts.notes, name, &std::pair<std::string, std::string>::first);
    return note == facts.notes.end() ? "" : note->second;
}

/// `byConvention` spells a baseline as scripts do, with its name for a kernel and zeros for a tile.
void addSweepColumns(TableWriter& writer, const Sweep& sweep, bool byConvention, bool statusAsMedian) {
    const auto standsIn = [=](const OutputLine& line) {
        return byConvention && !line.row->facts().baseline.empty();
    };
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
        writer.add(sweep.axes[axis].name, [&sweep, axis, standsIn](auto& line) {
            const std::uint32_t value = line.row->at[axis];
            return standsIn(line) ? "0" : value == noValue ? "" : sweep.axes[axis].values[value].text();
        });
    writer.add("kernel",
               [=](auto& line) { return standsIn(line) ? line.row->facts().baseline : line.group->kernel; });
    writer.add("shape", [](auto& line) {
        return line.group->shape.empty() ? line.group->askedShape : line.group->shape;
    });
    writer.add("median", [=](auto& line) {
        return line.summary ? formatExact(line.summary->median)
                            : std::string(statusAsMedian ? statusName(line.status) : "");
    });
    writer.add("spread", [](auto& line) { return line.summary ? spellNumber(line.summary->spread) : ""; });
    writer.add("reps", [](auto& line) {
        return line.summary && line.summary->reps > 0 ? std::to_string(line.summary->reps) : "";
    });
}

void addLabels(TableWriter& writer, const Sweep& sweep,
               void (TableWriter::*add)(std::string, TableWriter::Spell)) {
    for (const auto& [name, member] : groupTexts)
        if (isOneOf(name, "device build scope cache"))
            (writer.*add)(std::string(name), [field = member](auto& line) { return line.group->*field; });
    std::set<std::string> others;
    for (const Group& group : sweep.groups)
        for (const auto& entry : group.other)
            others.insert(entry.first);
    for (const auto& name : others)
        (writer.*add)(std::string(groupPrefix) + name, [name](auto& line) {
            return line.group->other.contains(name) ? line.group->other.at(name) : "";
        });

    const auto isWrong = [](const Group& group) {
        return !group.askedShape.empty() && !group.shape.empty() && !sameShape(group.shape, group.askedShape);
    };
    if (std::ranges::any_of(sweep.groups, isWrong))
        writer.add("asked_shape", [](auto& line) { return line.group->askedShape; });
    const Metric metric = sweep.groups.empty() ? Metric() : sweep.groups.front().metric;
    if (metric.name != Metric().name || metric.higherIsBetter) {
        writer.add("metric", [metric](auto&) { return metric.name; });
        writer.add("better", [metric](auto&) { return metric.higherIsBetter ? "higher" : "lower"; });
    }
}

/// What a gate needs to treat the export as it would treat its source.
void addStanding(TableWriter& writer, const Sweep& sweep) {
    if (sweep.statesVerification()) {
        writer.add("output_check", [](auto& line) {
            const Facts& facts = line.row->facts();
            return !line.summary          ? ""
                   : facts.outputVerified ? "verified"
                   : facts.outputAgreed() ? "agrees"
                                          : "unverified";
        });
        writer.add("build_check", [](auto& line) {
            return !line.summary ? "" : line.row->facts().buildVerified ? "verified" : "unverified";
        });
    }
    // A copy of a running sweep will get no more rows.
    if (sweep.state != SweepState::imported && sweep.state != SweepState::finished)
        writer.add("sweep_state", [](auto&) { return std::string(sweepStateName(SweepState::stopped)); });
}

void addResults(TableWriter& writer, const Sweep& sweep) {
    writer.addIfUsed("dimensions", [](auto& line) { return line.group->dimensions; });
    writer.addIfUsed("work_flops", [](auto& line) { return spellNumber(line.group->flops); });
    writer.addIfUsed("work_bytes", [](auto& line) { return spellNumber(line.group->bytes); });
    writer.addIfUsed("retries", [](auto& line) {
        return line.row->facts().attempt > 0 ? std::to_string(line.row->facts().attempt) : "";
    });
    for (const KnownMeasurement& known : knownMeasurements)
        if (known.hasColumn)
            writer.addIfUsed(std::string(known.name), [name = known.name](auto& line) {
                return spellNumber(line.row->facts().measured(name));
            });
    std::vector<std::string> others;
    const auto addOther = [&](const std::string& name) {
        if (std::ranges::count(others, name) == 0)
            others.push_back(name);
    };
    std::size_t samples = 0;
    for (const Row& row : sweep.rows) {
        samples = std::max(samples, row.samples.size());
        for (const Measurement& one : row.facts().measurements)
            if (!knownAs(one.metric.name).hasColumn)
                addOther(one.metric.name);
        for (const auto& note : row.facts().notes)
            if (note.first != crossCheckNote)
                addOther(note.first);
    }
    for (const auto& name : others)
        writer.add(std::string(resultPrefix) + name,
                   [name, implied = readHeading(name).unit.name](auto& line) {
                       return spellResult(line.row->facts(), name, implied);
                   });

    for (std::size_t i = 0; i < samples && samples <= maxSampleColumns; ++i)
        writer.add(fmt::format("run{}", i + 1), [i](auto& line) {
            return i < line.row->samples.size() ? formatExact(line.row->samples[i]) : "";
        });
    if (samples > maxSampleColumns)
        writer.add("samples", [](auto& line) {
            std::vector<std::string> texts(line.row->samples.size());
            std::ranges::transform(line.row->samples, texts.begin(), formatExact);
            return texts.empty() ? "" : "[" + join(texts, " ") + "]";
        });
}

/// Whether the reader, left to itself, would take every line and column for what it is.
bool readsByConvention(const Sweep& sweep, const std::vector<OutputLine>& lines) {
    Table table;
    for (const OutputLine& line : lines) {
        const std::string& baseline = line.row->facts().baseline;
        for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis) {
            const std::uint32_t value = line.row->at[axis];
            table.set(sweep.axes[axis].name, ColumnRole::axis,
                      !baseline.empty()  ? "0"
                      : value == noValue ? ""
                                         : sweep.axes[axis].values[value].text());
        }
        table.set("kernel", ColumnRole::kernel, baseline.empty() ? line.group->kernel : baseline);
        table.endRow();
    }
    markBaselines(table, true);
    ensureAxis(table);
    const Column* found = table.withDetail(Detail::baseline);
    std::set<std::string> kernels;
    for (const OutputLine& line : lines)
        kernels.insert(line.group->kernel);
    for (std::size_t row = 0; row < lines.size(); ++row) {
        const std::string& baseline = lines[row].row->facts().baseline;
        // By convention a baseline serves every kernel, which one kernel's own must not.
        const bool isOwn = !baseline.empty() && !lines[row].group->kernel.empty() && kernels.size() > 1;
        if (isOwn || (found != nullptr ? found->cells[row] : "") != baseline)
            return false;
    }
    return (lines.empty() || !table.withRole(ColumnRole::kernel).empty()) &&
           std::ranges::all_of(sweep.axes,
                               [](const Axis& axis) { return prefixRole(axis.name) == ColumnRole::axis; });
}

} // namespace

std::string writeSweepTsv(const Sweep& sweep) {
    // The table only borrows the sweep.
    const ConfigurationTable configurationTable(
        std::shared_ptr<const Sweep>(std::shared_ptr<void>(), &sweep));
    std::vector<OutputLine> lines;
    std::set<std::uint32_t> baselines;
    const auto addLine = [&](const Configuration& configuration) {
        const Row& row = configurationTable.row(configuration);
        OutputLine line{&row, &sweep.groups[row.group], configuration.status};
        // A wrong shape is derived, so its row goes out as it came in.
        if (configuration.status == Status::wrongShape) {
            line.status = row.status;
            line.summary = row.status == Status::ok ? summaryOf(row) : std::nullopt;
        } else if (configuration.status == Status::ok) {
            line.summary = configuration.summary;
        }
        lines.push_back(line);
    };
    for (const GroupConfigurations& group : configurationTable.groups()) {
        std::ranges::for_each(group.configurations, addLine);
        for (const Configuration& baseline : group.baselines)
            if (baselines.insert(baseline.row).second)
                addLine(baseline);
    }
    // Zeros for a baseline's axes would lose its sizes.
    const bool byConvention =
        readsByConvention(sweep, lines) &&
        std::ranges::all_of(configurationTable.groups(),
                            [](const GroupConfigurations& group) { return group.baselineAxes.empty(); });
    TableWriter writer(std::move(lines));
    addSweepColumns(writer, sweep, byConvention, true);
    if (!byConvention)
        writer.add("baseline", [](auto& line) { return line.row->facts().baseline; });
    addLabels(writer, sweep, &TableWriter::addIfVaries);
    writer.addIfUsed("unit", [](auto& line) { return line.group->metric.unit; });
    addStanding(writer, sweep);
    return writer.text('\t');
}

std::string writeSweepCsv(const Sweep& sweep) {
    std::vector<OutputLine> lines;
    lines.reserve(sweep.rows.size());
    for (const Row& row : sweep.rows)
        lines.push_back({&row, &sweep.groups[row.group], row.status,
                         row.status == Status::ok ? summaryOf(row) : std::nullopt});
    TableWriter writer(std::move(lines));
    addSweepColumns(writer, sweep, false, false);
    writer.add("unit", [](auto& line) { return line.group->metric.unit; });
    writer.add("spread_kind", [](auto& line) {
        return std::string(line.summary && line.summary->spread ? spreadKindName(line.summary->kind) : "");
    });
    writer.add("status", [](auto& line) { return std::string(statusName(line.status)); });
    writer.add("reason", [](auto& line) { return line.row->facts().reason; });
    writer.add("baseline", [](auto& line) { return line.row->facts().baseline; });
    addLabels(writer, sweep, &TableWriter::addIfUsed);
    addResults(writer, sweep);
    addStanding(writer, sweep);
    return writer.text(',');
}

} // namespace plateau::formats
