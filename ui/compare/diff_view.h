#pragma once

#include <QPlainTextEdit>

namespace plateau::ui {

/// A unified diff, with its lines coloured. Minus is the first build, and plus the second.
class DiffView : public QPlainTextEdit {
public:
    explicit DiffView(const char* name);

protected:
    void changeEvent(QEvent* event) override;
};

} // namespace plateau::ui
