#pragma once

#include <QDialog>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace plateau::ui {

/// The frame of a small dialog: a title, its parts, a line for a problem, Cancel and one other button. It
/// deletes itself when it is closed.
class QuestionDialog : public QDialog {
public:
    QuestionDialog(const QString& title, const QString& confirm, QWidget* parent);

    /// Under `label`, if there is one.
    void add(QWidget* part, const QString& label = {});
    /// The confirming button is offered only while there is no problem and it is `ready`.
    void setProblem(const QString& problem, bool ready = true);
    void setReady(bool ready);
    /// Makes Enter cancel, for what cannot be undone.
    void defaultToCancel();

private:
    QVBoxLayout* parts_;
    QLabel* problem_;
    QPushButton* cancel_;
    QPushButton* confirm_;
};

} // namespace plateau::ui
