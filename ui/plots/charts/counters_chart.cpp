#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/counter_causes.h"
#include "core/report/counter_wording.h"
#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/canvas.h"
#include "ui/plots/canvas/glyphs.h"
#include "ui/plots/charts/charts.h"

#include <QPainter>
#include <fmt/core.h>

namespace plateau::ui {
namespace {

constexpr std::size_t mostRows = 12;

class CountersChart : public Chart {
public:
    CountersChart(FigureContent content, const ProfiledPair& pair)
        : content_(std::move(content)), pair_(pair) {
        const Terrain& terrain = content_.scene->terrain();
        const CellProfile first = profileOf(terrain, *pair.first);
        const CellProfile second = profileOf(terrain, *pair.second);
        changes_ = leadingChanges(first, second, mostRows);
        for (const CounterChange& change : changes_)
            if (change.name.starts_with(counter::stallPrefix))
                longestWait_ = std::max({longestWait_, change.before, change.after});
        for (const MeasuredCause& cause : measuredCauses(first, second))
            named_.insert(cause.counters.front().name);
    }

    FigureText text() const override {
        const std::string sentence = pairSentence(content_.scene->analysis(), pair_);
        const auto colon = std::min(sentence.find(": "), sentence.size());
        const std::string why = sentence.substr(std::min(colon + 2, sentence.size()));
        return textFrom(
            {sentence.substr(0, colon), toUpper(why.substr(0, 1)) + why.substr(why.empty() ? 0 : 1)}, 1,
            groupCaption(content_.scene->grid(),
                         {"from " + wholeName(content_.scene->grid(), *pair_.first)}));
    }

    int heightFor(int width, int tallest) override {
        return std::min(tallest, static_cast<int>(changes_.size()) * ems(2.5) + ems(1) +
                                     static_cast<int>(legend().heightFor(width)));
    }

    void addTo(Canvas& canvas, const QRect& area, const Theme& theme) override {
        const Legend key = legend();
        const auto keyHeight = static_cast<int>(key.heightFor(area.width()));
        const QRect rows = area.adjusted(0, keyHeight + ems(0.6), 0, 0);
        const auto count =
            std::min(changes_.size(), static_cast<std::size_t>(std::max(rows.height() / ems(2.2), 1)));
        double names = 0;
        for (const CounterChange& change : std::span(changes_).first(count))
            names = std::max(names, textWidth(qs(knownAs(change.name).label), scaledFont(0.95, true)));
        const double pitch =
            std::min(rows.height() / static_cast<double>(std::max<std::size_t>(count, 1)), 3.2 * em());
        canvas.addDrawing([=, this](QPainter& painter) {
            key.draw(painter, QRect(area.left(), area.top(), area.width(), keyHeight), theme);
            for (std::size_t row = 0; row < count; ++row)
                drawRow(
                    painter,
                    QRectF(rows.left(), rows.top() + static_cast<double>(row) * pitch, rows.width(), pitch),
                    std::min(names + 2, rows.width() / 3.0), changes_[row], theme);
        });
    }

private:
    static QColor colourOf(std::size_t side, const Theme& theme) {
        return side == 0 ? theme.accent : theme.caution;
    }

    Legend legend() const {
        const auto names = pairNames(content_.scene->grid(), pair_);
        std::vector<LegendEntry> entries;
        for (const std::size_t side : {0, 1}) {
            const Summary summary =
                content_.scene->terrain().summary(side == 0 ? *pair_.first : *pair_.second);
            entries.push_back({qs(oneLine(names.at(side)) + ": " +
                                  medianWithSpread(summary, scaleOf(content_.scene->grid()))),
                               [side](QPainter& p, const QRectF& r, const Theme& theme) {
                                   p.fillRect(r, colourOf(side, theme));
                               }});
        }
        return {{}, entries};
    }

    /// A share is drawn against the whole, a wait against the longest, and anything else against the greater
    /// of the two.
    void drawRow(QPainter& painter, const QRectF& row, double names, const CounterChange& change,
                 const Theme& theme) const {
        const KnownMeasurement known = knownAs(change.name);
        const QFont font = scaledFont(0.95, named_.contains(change.name));
        painter.fillRect(QRectF(row.topLeft(), QSizeF(row.width(), 1)), theme.line);
        drawLabel(painter, QRectF(row.left(), row.top(), names, row.height()), Qt::AlignLeft, qs(known.label),
                  font, theme.ink);
        drawLabel(painter, row, Qt::AlignRight, qs(formatChange(change)), font, theme.ink);
        const double longest = std::max({change.before, change.after, known.unit == fractionUnit ? 1.0 : 0.0,
                                         change.name.starts_with(counter::stallPrefix) ? longestWait_ : 0});
        const double room = row.width() - names - 11 * em();
        QRectF bar(row.left() + names + em(), row.top() + 0.14 * row.height(), 0, 0.34 * row.height());
        for (const std::size_t side : {0, 1}) {
            const double value = side == 0 ? change.before : change.after;
            bar.setWidth(std::max(room * value / longest, 1.0));
            painter.fillRect(bar, colourOf(side, theme));
            drawLabel(painter, QRectF(bar.right() + 0.4 * em(), bar.center().y() - em(), 6 * em(), 2 * em()),
                      Qt::AlignLeft, qs(formatCounter(change.name, value)), scaledFont(0.85), theme.muted);
            bar.translate(0, 0.4 * row.height());
        }
    }

    FigureContent content_;
    ProfiledPair pair_;
    std::vector<CounterChange> changes_;
    double longestWait_ = 0;
    /// Those that a cause is named after.
    std::set<std::string_view> named_;
};

} // namespace

std::unique_ptr<Chart> countersChart(const FigureContent& content) {
    const Scene& scene = *content.scene;
    const auto pair =
        profiledPair(scene.reading(), content.selected ? scene.terrain().find(*content.selected) : nullptr);
    return pair ? std::make_unique<CountersChart>(content, *pair) : nullptr;
}

} // namespace plateau::ui
