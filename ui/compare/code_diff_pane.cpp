#include "ui/compare/code_diff_pane.h"

#include "ui/common/strings.h"
#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QSyntaxHighlighter>

namespace plateau::ui {
namespace {

class DiffColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        const Theme& theme = Theme::current();
        QTextCharFormat format;
        format.setForeground(line.startsWith('+') || line.startsWith('-') ? theme.ink
                             : line.startsWith('@')                       ? theme.accent
                                                                          : theme.muted);
        if (line.startsWith('+') || line.startsWith('-'))
            format.setBackground(withAlpha(line.startsWith('+') ? theme.good : theme.danger, 0.17));
        setFormat(0, static_cast<int>(line.size()), format);
    }
};

} // namespace

CodeDiffPane::CodeDiffPane(ComparisonModel& model, QWidget* parent)
    : QWidget(parent), model_(model), summary_(paragraph()), text_(new QPlainTextEdit) {
    summary_->setObjectName("codeSummary");
    text_->setObjectName("codeDiff");
    text_->setAccessibleName("The diff of the disassembly: minus is the first build, plus the second");
    text_->setReadOnly(true);
    text_->setTabChangesFocus(true);
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setStyleHint(QFont::Monospace);
    fixed.setPixelSize(em());
    text_->setFont(fixed);
    // The document owns it.
    new DiffColours(text_->document());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(em() * 4 / 3, em() / 2, em() * 4 / 3, em());
    column->addWidget(summary_, 0, Qt::AlignTop);
    column->addWidget(text_, 1);
    connect(&model, &ComparisonModel::selectionChanged, this, &CodeDiffPane::follow);
}

void CodeDiffPane::showEvent(QShowEvent* /*event*/) {
    follow();
}

void CodeDiffPane::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        text_->document()->findChild<QSyntaxHighlighter*>()->rehighlight();
}

void CodeDiffPane::follow() {
    if (!model_.scene())
        asked_.reset();
    if (!isVisible() || !model_.scene())
        return;
    Both<std::string> hashes;
    for (const auto side : bothBuilds)
        if (const ComparedCell* cell = model_.selectedCell())
            hashes.at(side) = model_.scene()->group().factsOf(*cell, side).codeHash;
    if (std::exchange(asked_, hashes) == hashes)
        return;
    summary_->setText("Disassembling…");
    text_->clear();
    model_.diffCode([this](const CodeDiff& diff) {
        summary_->setText(qs(diff.summary) +
                          (diff.hunks.empty() ? "" : " Minus is the first build, and plus the second."));
        text_->setPlainText(qs(diff.hunks));
        text_->setVisible(!diff.hunks.empty());
    });
}

} // namespace plateau::ui
