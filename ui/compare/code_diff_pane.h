#pragma once

#include "ui/compare/comparison_model.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;

namespace plateau::ui {

/// The diff of the selected cell's disassembly. It disassembles only while it is shown.
class CodeDiffPane : public QWidget {
public:
    explicit CodeDiffPane(ComparisonModel& model, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();

    ComparisonModel& model_;
    QLabel* summary_;
    QPlainTextEdit* text_;
    /// The hashes of what is on show or on its way.
    std::optional<Both<std::string>> asked_;
};

} // namespace plateau::ui
