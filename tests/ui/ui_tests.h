#pragma once

#include "core/support/files.h"

#include <QObject>

#include <memory>

namespace plateau::test {

/// One class, so that `plateau-ui-tests NAME` runs any test. Each part is defined in the file named above it.
class UiTests : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // main.cpp
    void init();
    void cleanup();

    // sweep_tests.cpp
    void sweepsOnTheCpu();
    void sweepsOnTheGpu();
    void stopsAndResumes();
    void extendsPastAnOpenEdge();
    void followsAnotherProcess();
    void formShowsMistakesInline();
    void formExplainsAMissingGpu();

    // window_tests.cpp
    void emptyWindowOffersWaysToBegin();
    void opensAFileFromTheDialog();
    void opensDroppedFilesAndDatabases();
    void reportsBadFilesInline();
    void correctsAnImport();
    void selectsByMouseAndKeys();
    void toleranceMovesThePlateau();
    void choosersTurnTheMap();
    void zoomsAndPans();
    void keepsUsersTextPlain();
    void exportsFromTheWindow();
    void fitsASmallScreenInBothPalettes();

    // plot_tests.cpp
    void marksEachStepOffThePlateau();
    void legendListsOnlyWhatIsPresent();
    void slicesKeepSpreadsReadable();
    void ticksThinOutToRoundValues();
    void layoutsNeverOverlap();
    void thinCellsStayVisible();

    // model_tests.cpp
    void dropsStaleAnswers();
    void splitsCommandsAsAShellWould();
    void proposesFinerGrids();

    // command_tests.cpp
    void plotWritesAPng();
    void plotWritesVectors();
    void plotRefusesBadInput();
    void windowNeedsADisplay();

private:
    std::filesystem::path scratch(const std::string& name) const { return folder_->path() / name; }

    /// Holds the test's database, cache and settings.
    std::unique_ptr<TemporaryFolder> folder_;
};

} // namespace plateau::test
