#include "ui/panels/welcome.h"

#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/models/memory.h"

#include <QApplication>
#include <QGridLayout>
#include <QPushButton>

namespace plateau::ui {

Welcome::Welcome(QWidget* parent) : QWidget(parent) {
    setObjectName("welcome");
    auto* logo = new QLabel;
    logo->setPixmap(QApplication::windowIcon().pixmap(6 * em()));
    QLabel* title = plainLabel("See the curve, not just the winner");
    title->setFont(scaledFont(2, true));
    QLabel* pitch =
        paragraph("Plateau times a kernel at every tile size of a grid, and shows where performance is "
                  "level, where it falls off, and which differences are only noise.",
                  QPalette::PlaceholderText);
    pitch->setFont(scaledFont(1.15));

    auto* ways = new QGridLayout;
    ways->setHorizontalSpacing(em() * 3 / 2);
    ways->setVerticalSpacing(em() * 3 / 2);
    ways->setColumnStretch(1, 1);
    const auto addWay = [&](QPushButton* button, const QString& text, void (Welcome::*signal)()) {
        const int row = ways->count() / 2;
        button->setMinimumSize(13 * em(), em() * 11 / 4);
        ways->addWidget(button, row, 0);
        ways->addWidget(paragraph(text), row, 1);
        connect(button, &QPushButton::clicked, this, signal);
    };
    addWay(pushButton("Run the example", "example", true),
           "Sweeps a built-in matrix multiply on this machine: on the GPU if there is one, else on the CPU.",
           &Welcome::exampleWanted);
    addWay(pushButton("New sweep…", "welcomeNew"),
           "Sweeps your own kernel, described by a spec file, or any benchmark script that you already have.",
           &Welcome::newSweepWanted);
    addWay(pushButton("Open results…", "welcomeOpen"),
           "Reads a Plateau database, a CSV or TSV table, or another tuner's output. Or drop the file here.",
           &Welcome::openWanted);

    auto* card = new QWidget;
    card->setFixedWidth(48 * em());
    auto* column = new QVBoxLayout(card);
    column->setSpacing(em());
    column->addWidget(logo);
    column->addWidget(title);
    column->addWidget(pitch);
    column->addSpacing(em());
    column->addLayout(ways);
    const QStringList recent = recentFiles().mid(0, 4);
    auto* files = new QVBoxLayout;
    files->setSpacing(0);
    if (!recent.isEmpty())
        files->addWidget(plainLabel("Recent", QPalette::PlaceholderText));
    for (const QString& file : recent) {
        QPushButton* link = pushButton(
            withoutMnemonic(fontMetrics().elidedText(file.simplified(), Qt::ElideMiddle, 43 * em())),
            "recentFile");
        link->setFlat(true);
        connect(link, &QPushButton::clicked, this, [this, file] { Q_EMIT recentWanted(file); });
        files->addWidget(link, 0, Qt::AlignLeft);
    }
    column->addSpacing(em() / 2);
    column->addLayout(files);

    auto* centre = new QGridLayout(this);
    centre->addWidget(card, 1, 1);
    centre->setRowStretch(0, 2);
    centre->setRowStretch(2, 3);
    centre->setColumnStretch(0, 1);
    centre->setColumnStretch(2, 1);
}

} // namespace plateau::ui
