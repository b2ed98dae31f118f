#include "ui/plots/heatmap/rule_marks.h"

#include "core/report/findings.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/plots/canvas/glyphs.h"

#include <QPainter>

namespace plateau::ui {
namespace {

constexpr QRgb ruleViolet = 0x7a1fa2;

QString ruleLetter(std::size_t rule) {
    return rule < 26 ? QString(QChar('A' + static_cast<int>(rule))) : QString::number(rule + 1);
}

void drawRuleBadge(QPainter& painter, QPointF centre, std::size_t rule) {
    drawBadge(painter, centre, ruleLetter(rule), QColor(ruleViolet));
}

} // namespace

void drawRuleBadges(QPainter& painter, const std::vector<RuleSpot>& spots, bool pinned,
                    const QRectF& bounds) {
    const double step = 2 * badgeRadius() + 1;
    const QRectF room = bounds.adjusted(step / 2 - 2, step / 2 - 2, 2 - step / 2, 2 - step / 2);
    std::vector<QPointF> places;
    const auto isFree = [&](QPointF place) {
        const auto near = [&](QPointF other, double gap) { return QLineF(place, other).length() < gap; };
        return room.contains(place) &&
               std::ranges::none_of(places, [&](QPointF other) { return near(other, step); }) &&
               (!pinned ||
                std::ranges::none_of(spots, [&](const RuleSpot& spot) { return near(spot.at, 0.8 * step); }));
    };
    for (const RuleSpot& spot : spots) {
        std::vector<QPointF> tries(pinned ? 0 : 1, spot.at);
        for (const double reach : {1.3, 2.2, 3.2})
            for (const QPointF way : {QPointF(0, -1),
                                      {0.8, -0.8},
                                      {-0.8, -0.8},
                                      {0, 1},
                                      {0.8, 0.8},
                                      {-0.8, 0.8},
                                      {1, 0},
                                      {-1, 0}})
                tries.push_back(spot.at + way * reach * step);
        const auto found = std::ranges::find_if(tries, isFree);
        const QPointF place = places.emplace_back(found != tries.end() ? *found : spot.at);
        if (place == spot.at)
            continue;
        for (const QPen& pen : {QPen(Qt::white, 3), QPen(QColor(ruleViolet), 1.2)}) {
            painter.setPen(pen);
            painter.drawLine(spot.at, place);
        }
        drawDot(painter, spot.at, 3.4, Qt::white);
        drawDot(painter, spot.at, 2.5, QColor(ruleViolet));
    }
    for (std::size_t i = 0; i < spots.size(); ++i)
        drawRuleBadge(painter, places[i], spots[i].rule);
}

std::vector<LegendEntry> ruleNotes(const std::vector<RuleCheck>& checks) {
    std::vector<LegendEntry> notes;
    for (std::size_t rule = 0; rule < checks.size(); ++rule) {
        const RuleCheck& check = checks[rule];
        std::vector<std::string> settings;
        for (const Pin& pin : check.point)
            settings.push_back(pin.name + " = " + pin.value.text());
        const std::string point = settings.empty() || join(settings, ", ") == check.rule.name
                                      ? ""
                                      : " (" + oneLine(join(settings, ", "), 100) + ")";
        notes.push_back(
            {qs(oneLine(check.rule.name, 80) + point + ": " + oneLine(ruleOutcome(check))),
             [rule](QPainter& p, const QRectF& r, const Theme&) { drawRuleBadge(p, r.center(), rule); }});
    }
    return notes;
}

QStringList rulesAt(const std::vector<RuleCheck>& checks, const Configuration* configuration) {
    QStringList lines;
    for (std::size_t rule = 0; rule < checks.size(); ++rule)
        if (configuration != nullptr && checks[rule].configuration == configuration)
            lines << "rule " + ruleLetter(rule) + ", " +
                         qs(oneLine(checks[rule].rule.name, 50) + ": " + ruleOutcome(checks[rule]));
    return lines;
}

} // namespace plateau::ui
