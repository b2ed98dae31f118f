#pragma once

#include "tests/ui/fixture.h"

namespace plateau::test {

class PlotTests : public Fixture {
    Q_OBJECT

private Q_SLOTS:
    // plot_tests.cpp
    void marksEachStepOffThePlateau();
    void legendListsOnlyWhatIsPresent();
    void slicesKeepSpreadsReadable();
    void ticksThinOutToRoundValues();
    void layoutsNeverOverlap();
    void thinCellsStayVisible();

    // figure_tests.cpp
    void offersOnlyKindsWithSomethingToShow();
    void blockSizesShowBandSawtoothAndRules();
    void shapesSizesAndTimesGiveTheirFigures();
    void coloursByAnyStoredFact();
    void figuresFitEveryPage();
    void aLargeImportFitsEveryPage();
    void pagesHaveTheirRealSizes();
    void thePlateauReadsInGreyscale();
    void reselectingDrawsWhatAFreshFigureDoes();
    void aNewToleranceDrawsWhatAFreshSceneDoes();
    void paintsIntoAReportsPage();

    // command_tests.cpp
    void plotWritesAPng();
    void plotWritesVectors();
    void plotFlagsDrawTheSameFigure();
    void plotDrawsAComparison();
    void plotRefusesBadInput();
    void windowNeedsADisplay();
};
inline const bool registeredPlotTests = registerTests<PlotTests>();

} // namespace plateau::test
