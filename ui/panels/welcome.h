#pragma once

#include <QWidget>

namespace plateau::ui {

/// What an empty window shows: what Plateau is for, and the ways to begin.
class Welcome : public QWidget {
    Q_OBJECT

public:
    explicit Welcome(QWidget* parent = nullptr);

Q_SIGNALS:
    void exampleWanted();
    void newSweepWanted();
    void openWanted();
    void recentWanted(const QString& file);
};

} // namespace plateau::ui
