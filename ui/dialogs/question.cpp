#include "ui/dialogs/question.h"

#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QPushButton>

namespace plateau::ui {

QuestionDialog::QuestionDialog(const QString& title, const QString& confirm, QWidget* parent)
    : QDialog(parent), parts_(new QVBoxLayout), problem_(new ElidedLabel(QPalette::BrightText, 3)),
      cancel_(pushButton("Cancel", "cancel")), confirm_(pushButton(confirm, "confirm", true)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    auto* heading = new ElidedLabel(QPalette::WindowText, 2);
    heading->setObjectName("question");
    heading->setFont(scaledFont(1.35, true));
    heading->setText(title);
    problem_->setObjectName("problem");
    confirm_->setDefault(true);
    confirm_->setMinimumWidth(7 * em());
    parts_->setSpacing(em() / 2);

    auto* buttons = new QHBoxLayout;
    buttons->addStretch(1);
    buttons->addWidget(cancel_);
    buttons->addWidget(confirm_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(2 * em(), em() * 3 / 2, 2 * em(), em());
    column->setSpacing(em() * 2 / 3);
    column->addStrut(44 * em());
    column->addWidget(heading);
    column->addLayout(parts_, 1);
    column->addWidget(problem_);
    column->addLayout(buttons);
    connect(cancel_, &QPushButton::clicked, this, &QDialog::reject);
    connect(confirm_, &QPushButton::clicked, this, &QDialog::accept);
}

void QuestionDialog::add(QWidget* part, const QString& label) {
    if (!label.isEmpty()) {
        QLabel* name = plainLabel(label);
        name->setBuddy(part);
        parts_->addWidget(name);
    }
    parts_->addWidget(part);
}

void QuestionDialog::setProblem(const QString& problem, bool ready) {
    problem_->setText(problem);
    setReady(problem.isEmpty() && ready);
}

void QuestionDialog::setReady(bool ready) {
    confirm_->setEnabled(ready);
}

void QuestionDialog::defaultToCancel() {
    confirm_->setProperty("primary", false);
    cancel_->setDefault(true);
    cancel_->setFocus();
}

} // namespace plateau::ui
