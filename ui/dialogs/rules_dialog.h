#pragma once

#include "ui/dialogs/question.h"
#include "ui/models/sweep_model.h"

class QPlainTextEdit;

namespace plateau::ui {

/// Edits the user's rules of thumb, one on each line, and says while they are typed where each lands.
class RulesDialog : public QuestionDialog {
public:
    /// The model must have a scene. Accepting gives it the rules.
    RulesDialog(SweepModel& model, QWidget* parent);

private:
    struct Checked {
        std::vector<Rule> rules;
        QStringList outcomes;
        QString problem;
    };

    static Checked checkLines(const Scene& scene, const QString& text);
    void check();

    std::shared_ptr<const Scene> scene_;
    QPlainTextEdit* text_;
    QLabel* outcomes_;
    std::vector<Rule> rules_;
    Jobs jobs_;
};

} // namespace plateau::ui
