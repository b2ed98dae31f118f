#include "ui/dialogs/rules_dialog.h"

#include "core/report/findings.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QPlainTextEdit>

namespace plateau::ui {
namespace {

QString ruleHelp(const Scene& scene) {
    const Grid& grid = scene.grid();
    const Configuration* row = scene.terrain().find(scene.focus());
    std::vector<std::string> names;
    for (const auto& [name, value] :
         ruleVariables(grid.sweep(), grid.group(), row != nullptr ? grid.table().row(*row).facts() : Facts{}))
        names.push_back(name + " = " + formatExact(value));
    auto axes = grid.sweep().axes;
    std::erase_if(axes,
                  [](const Axis& axis) { return axis.values.size() < 2 || !axis.values.front().isNumber(); });
    return qs("A rule sets any of " +
              (axes.empty() ? "the axes" : oneLine(joinAsList(axisNames(axes)), 300)) + ". " +
              (names.empty() ? "This sweep records neither its device's properties nor its shape, so "
                               "expressions can only use numbers."
                             : "Its expressions can use " + oneLine(joinAsList(names), 700) + "."));
}

/// A rule that is valid for this sweep.
QString exampleRule(const Scene& scene) {
    std::vector<std::string> settings;
    for (const GridAxis& axis : scene.grid().axes())
        if (axis.numeric && settings.size() < 2)
            settings.push_back(axis.name + " = " + axis.values[axis.values.size() / 2].text());
    return qs("my rule: " + (settings.empty() ? "AXIS = EXPRESSION" : oneLine(join(settings, ", "))));
}

} // namespace

RulesDialog::RulesDialog(SweepModel& model, QWidget* parent)
    : QuestionDialog("Your own rules of thumb", "&Apply", parent), scene_(model.scene()),
      text_(new QPlainTextEdit), outcomes_(paragraph()) {
    text_->setObjectName("rules");
    text_->setTabChangesFocus(true);
    text_->setPlaceholderText(exampleRule(*scene_));
    text_->setFixedHeight(8 * em());
    QStringList lines;
    for (const Rule& rule : model.choices().view.rules)
        lines << qs(ruleLine(rule));
    text_->setPlainText(lines.join('\n'));
    text_->moveCursor(QTextCursor::End);
    outcomes_->setObjectName("outcomes");
    outcomes_->setAlignment(Qt::AlignTop);
    outcomes_->setMinimumHeight(10 * em());
    add(text_, "&One on each line, as NAME: AXIS = EXPRESSION, AXIS = EXPRESSION");
    add(paragraph(ruleHelp(*scene_), QPalette::PlaceholderText));
    add(outcomes_);
    text_->setFocus();
    connect(text_, &QPlainTextEdit::textChanged, this, &RulesDialog::check);
    connect(this, &QDialog::accepted, &model, [this, &model] { model.setRules(rules_); });
    check();
}

RulesDialog::Checked RulesDialog::checkLines(const Scene& scene, const QString& text) {
    Checked checked;
    std::vector<int> numbers;
    const auto complain = [&](int number, const std::string& problem) {
        if (checked.problem.isEmpty())
            checked.problem = qs(fmt::format("Line {}: {}", number, problem));
    };
    int number = 0;
    for (const QString& line : text.split('\n')) {
        ++number;
        if (line.trimmed().isEmpty())
            continue;
        try {
            checked.rules.push_back(parseRule(line.trimmed().toStdString()));
            numbers.push_back(number);
        } catch (const Error& error) {
            complain(number, error.what());
        }
    }
    for (const RuleCheck& check : checkRules(scene.analysis(), checked.rules)) {
        const auto own = std::ranges::find(checked.rules, check.rule);
        if (check.origin != RuleOrigin::user || own == checked.rules.end())
            continue;
        if (check.landing == Landing::unknown)
            complain(numbers[own - checked.rules.begin()], check.problem);
        else if (checked.outcomes.size() < 4)
            checked.outcomes << qs(oneLine(ruleSentence(scene.grid(), check), 400));
    }
    return checked;
}

void RulesDialog::check() {
    setReady(false);
    jobs_.start([scene = scene_, text = text_->toPlainText()] { return checkLines(*scene, text); },
                [this](Checked checked) {
                    rules_ = std::move(checked.rules);
                    outcomes_->setText(checked.outcomes.join('\n'));
                    setProblem(checked.problem);
                },
                [this](const QString& message) { setProblem(message); });
}

} // namespace plateau::ui
