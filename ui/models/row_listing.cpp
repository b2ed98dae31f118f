#include "ui/models/row_listing.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {
namespace {

using RowTest = std::function<bool(const Configuration&)>;

struct FilterTerm {
    std::string word;
    /// Both empty for a word on its own.
    std::string relation;
    std::string operand;
};

std::vector<FilterTerm> filterTerms(std::string_view text) {
    const auto takeRelation = [&] {
        const auto length = std::min(text.find_first_not_of("<>=!"), text.size());
        return std::string(std::exchange(text, trim(text.substr(length))).substr(0, length));
    };
    const auto takeWord = [&](const char* ends) {
        const bool quoted = text.starts_with('"');
        text.remove_prefix(quoted ? 1 : 0);
        const auto length = std::min(text.find_first_of(quoted ? "\"" : ends), text.size());
        const auto rest = trim(text.substr(std::min(length + (quoted ? 1 : 0), text.size())));
        return std::string(std::exchange(text, rest).substr(0, length));
    };
    std::vector<FilterTerm> terms;
    for (text = trim(text); !text.empty();) {
        FilterTerm& term = terms.emplace_back();
        term.word = takeWord(" \t<>=!");
        term.relation = takeRelation();
        if (!term.relation.empty())
            term.operand = takeWord(" \t");
    }
    return terms;
}

const RowColumn& columnNamed(const std::vector<RowColumn>& columns, const std::string& name) {
    if (const auto exact = std::ranges::find(columns, name, &RowColumn::name); exact != columns.end())
        return *exact;
    std::vector<std::string> names;
    for (const RowColumn& column : columns) {
        names.push_back(replaceAll(column.name, " ", "_"));
        if (equalsIgnoringCase(names.back(), replaceAll(name, " ", "_")))
            return column;
    }
    throw Error("there is no column '{}'; there are {}", oneLine(name, 40), oneLine(joinAsList(names), 400));
}

RowTest comparisonTest(const Scene& scene, const RowColumn& column, const FilterTerm& term) {
    const std::string& relation = term.relation;
    constexpr std::array<std::string_view, 7> relations{"=", "==", "!=", "<", "<=", ">", ">="};
    if (std::ranges::count(relations, relation) == 0)
        throw Error("'{}' is not a comparison; use =, !=, <, <=, > or >=", relation);
    if (term.operand.empty())
        throw Error("{} {} needs a value after it", column.name, relation);
    if (relation.find_first_of("<>") == std::string::npos) {
        // A figure equals what is typed if it does exactly, or as the table rounds it.
        std::vector<Value> wanted;
        for (const auto& piece : split(term.operand, ','))
            wanted.push_back(Value::parse(piece));
        return [&scene, &column, wanted, keep = relation != "!="](const Configuration& row) {
            const std::string text = column.text(scene, row);
            const double number = column.number ? column.number(scene, row) : NAN;
            return keep == std::ranges::any_of(wanted, [&](const Value& value) {
                       return (value.isNumber() && value.number() == number) ||
                              equalsIgnoringCase(value.text(), text);
                   });
        };
    }
    if (!column.number)
        throw Error("{} holds words, so it only takes = and !=", column.name);
    const auto bound = parseNumber(term.operand);
    if (!bound)
        throw Error("'{}' is not a number{}", oneLine(term.operand, 40),
                    column.unit.empty() ? "" : "; give it in " + column.unit + ", without the unit");
    return [&scene, &column, bound, below = relation[0] == '<',
            orEqual = relation.size() > 1](const Configuration& row) {
        const double number = column.number(scene, row);
        return (below ? number < *bound : number > *bound) || (orEqual && number == *bound);
    };
}

RowTest termTest(const Scene& scene, const std::vector<RowColumn>& columns, const FilterTerm& term) {
    if (!term.relation.empty())
        return comparisonTest(scene, columnNamed(columns, term.word), term);
    const auto number = parseNumber(term.word);
    return [&scene, &columns, number, word = toLower(term.word)](const Configuration& row) {
        return std::ranges::any_of(columns, [&](const RowColumn& column) {
            // Of the numbers, only axis values are worth finding, and 32 is no part of 320.
            if (column.number)
                return number && column.rank && column.number(scene, row) == *number;
            return toLower(column.text(scene, row)).find(word) != std::string::npos;
        });
    };
}

/// Blanks come last in either direction, and equal rows keep their order.
template <typename Key>
void sortRows(std::vector<std::uint32_t>& order, bool descending,
              const std::function<std::optional<Key>(std::uint32_t)>& keyOf) {
    std::vector<std::pair<Key, std::uint32_t>> keyed;
    std::vector<std::uint32_t> blanks;
    for (const auto index : order) {
        if (auto key = keyOf(index))
            keyed.emplace_back(std::move(*key), index);
        else
            blanks.push_back(index);
    }
    std::stable_sort(keyed.begin(), keyed.end(), [descending](const auto& a, const auto& b) {
        return descending ? b.first < a.first : a.first < b.first;
    });
    order.clear();
    for (const auto& entry : keyed)
        order.push_back(entry.second);
    order.insert(order.end(), blanks.begin(), blanks.end());
}

} // namespace

RowListing::RowListing(const Scene& scene, const RowQuery& query)
    : columns(rowColumns(scene.grid())), total(scene.terrain().all().size()),
      followsReading(!scene.brush().empty()) {
    const Terrain& terrain = scene.terrain();
    const auto& rows = terrain.source().configurations;
    for (const Configurations* part : {&terrain.ranking(), &terrain.all()})
        for (const Configuration* one : *part)
            if ((part == &terrain.ranking() || one->status != Status::ok) && scene.isBrushed(*one))
                order.push_back(static_cast<std::uint32_t>(terrain.indexOf(*one)));
    try {
        std::vector<RowTest> tests;
        for (const FilterTerm& term : filterTerms(query.filter))
            tests.push_back(termTest(scene, columns, term));
        for (const RowTest& test : tests)
            std::erase_if(order, [&](auto index) { return !test(rows[index]); });
        followsReading = followsReading || !tests.empty();
    } catch (const Error& error) {
        problem = error.what();
    }

    if (const auto column = std::ranges::find(columns, query.sortBy, &RowColumn::name);
        column != columns.end()) {
        followsReading = followsReading || (column->followsReading && column->rank);
        if (const auto& number = column->rank ? column->rank : column->number)
            sortRows<double>(order, query.descending, [&](auto index) {
                const double key = number(scene, rows[index]);
                return std::isnan(key) ? std::nullopt : std::optional(key);
            });
        else
            sortRows<std::string>(order, query.descending, [&](auto index) {
                std::string key = column->text(scene, rows[index]);
                return key.empty() ? std::nullopt : std::optional(std::move(key));
            });
    }
    lines.assign(rows.size(), noValue);
    for (std::uint32_t line = 0; line < order.size(); ++line)
        lines[order[line]] = line;
}

} // namespace plateau::ui
