#pragma once

#include "ui/models/draft.h"
#include "ui/models/runner.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace plateau::ui {

class AxisEditor;
class DraftEditor;

/// Chooses what to sweep and over which grid. Every edit is checked in the background, and Start is offered
/// only for a sweep that can begin.
class NewSweepDialog : public QDialog {
    Q_OBJECT

public:
    /// A `draft` opens as it is, but a blank one opens on the built-in that suits the machine.
    NewSweepDialog(Runner& runner, Draft draft, QWidget* parent = nullptr);
    ~NewSweepDialog() override;

    /// Once the dialog was accepted.
    const RunOptions& run() const { return *checked_.run; }
    const Draft& draft() const { return draft_; }

private:
    void buildForm();
    void buildFrame();
    static void showRow(QWidget* field, bool shown) { field->parentWidget()->setVisible(shown); }
    void listSources(const std::vector<Spec>& builtins);
    void chooseDefault();
    void chooseSource();
    void browse();
    void chooseFile(const QString& file);
    /// Whether the chosen file is a CUDA source, which needs a spec first.
    bool isDrafting() const;
    void load(const std::string& spec);
    void showDraft();
    void chooseHost();
    void copyProgram();
    void showDevices();
    void offerRivals();
    void showRival();
    void check();
    void showVerdict();
    /// Why the machine cannot start the sweep, if it cannot.
    QString obstacle() const;

    Runner& runner_;
    Draft draft_;
    CheckedDraft checked_;
    /// Whether the user has made a choice that finding a GPU must not undo.
    bool touched_ = false;
    /// Whether `draft_` describes the chosen source, which a spec that fails to load does not.
    bool loaded_ = false;

    QVBoxLayout* form_;
    QComboBox* source_;
    QLabel* description_;
    QWidget* fileRow_;
    QLineEdit* file_;
    DraftEditor* editor_;
    QLineEdit* command_;
    QLineEdit* arguments_;
    QLineEdit* kernels_;
    QLineEdit* binary_;
    AxisEditor* axes_;
    QWidget* axesRow_;
    QLineEdit* shapes_;
    QComboBox* extent_;
    QLineEdit* budget_;
    QWidget* extentRow_;
    QLineEdit* host_;
    QComboBox* device_;
    QLabel* deviceNote_;
    QLabel* shapeNote_ = nullptr;
    QComboBox* cache_;
    QLineEdit* label_;
    QComboBox* against_;
    QLineEdit* rival_;
    QWidget* againstRow_;
    QLabel* problem_;
    QLabel* count_;
    QPushButton* copy_;
    QPushButton* start_;
    Jobs copying_;
    /// Why the last copy to this host failed.
    QString copyProblem_;
    Jobs listing_;
    Jobs jobs_;
};

} // namespace plateau::ui
