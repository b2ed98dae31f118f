#include "ui/dialogs/axis_editor.h"

#include "core/support/numbers.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QGridLayout>
#include <QLineEdit>

namespace plateau::ui {

AxisEditor::AxisEditor(QWidget* after) : after_(after), grid_(new QGridLayout(this)) {
    grid_->setContentsMargins(0, 0, 0, 0);
    grid_->setVerticalSpacing(em() / 3);
    grid_->setColumnStretch(1, 1);
    grid_->setColumnMinimumWidth(2, 5 * em());
}

void AxisEditor::setAxes(const std::vector<DraftAxis>& axes, bool free) {
    for (const Line& line : std::exchange(lines_, {}))
        qDeleteAll(std::initializer_list<QWidget*>{line.name, line.values, line.count});
    free_ = free;
    for (const DraftAxis& axis : axes)
        addLine(axis);
    if (free)
        addLine({});
}

void AxisEditor::addLine(const DraftAxis& axis) {
    const int row = static_cast<int>(lines_.size());
    const Line line{new QLineEdit(qs(axis.name)), new QLineEdit, plainLabel({}, QPalette::PlaceholderText)};
    line.name->setObjectName(QString("axisName%1").arg(row));
    line.name->setAccessibleName("Name of the axis");
    line.name->setPlaceholderText("name");
    line.name->setReadOnly(!free_);
    line.name->setFocusPolicy(free_ ? Qt::StrongFocus : Qt::NoFocus);
    line.name->setFixedWidth(
        std::clamp(fontMetrics().horizontalAdvance(qs(axis.name)) + 2 * em(), 7 * em(), 14 * em()));
    line.name->setCursorPosition(0);
    line.values->setObjectName(QString("axisValues%1").arg(row));
    line.values->setAccessibleName("Values of " + qs(axis.name));
    line.values->setPlaceholderText(row == 0 ? "32, 64, 128" : "values");
    // The default limit would cut a long axis short without a word.
    line.values->setMaxLength(std::numeric_limits<int>::max());
    line.values->setText(qs(axis.values));
    line.values->setCursorPosition(0);
    grid_->addWidget(line.name, row, 0);
    grid_->addWidget(line.values, row, 1);
    grid_->addWidget(line.count, row, 2);

    // A new widget would otherwise come last in the dialog's tab order.
    QWidget* before = lines_.empty() ? after_ : lines_.back().values;
    for (QLineEdit* field : {line.name, line.values}) {
        if (field->focusPolicy() != Qt::NoFocus)
            setTabOrder(std::exchange(before, field), field);
        connect(field, &QLineEdit::textEdited, this, [this, field] {
            if (free_ && (field == lines_.back().name || field == lines_.back().values))
                addLine({});
            Q_EMIT edited();
        });
    }
    lines_.push_back(line);
}

std::vector<DraftAxis> AxisEditor::axes() const {
    std::vector<DraftAxis> typed;
    typed.reserve(lines_.size());
    for (const Line& line : lines_)
        typed.push_back({line.name->text().toStdString(), line.values->text().toStdString()});
    return typed;
}

void AxisEditor::showCheck(const CheckedDraft& checked) {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        const std::size_t length = i < checked.lengths.size() ? checked.lengths[i] : 0;
        lines_[i].count->setText(length > 0 ? qs(formatCount(length, "value")) : "");
        markInvalid(*lines_[i].values, checked.field == CheckedDraft::Field::axis && checked.axis == i);
    }
}

} // namespace plateau::ui
