#pragma once

#include "tests/ui/fixture.h"

namespace plateau::test {

class ExploreTests : public Fixture {
    Q_OBJECT

private Q_SLOTS:
    // table_tests.cpp
    void tableAndMapFollowEachOther();
    void tableSortsOnRawValues();
    void tableFilters();
    void tableReachesCollapsedRows();
    void copiesThePlateauAndRows();

    // memory_tests.cpp
    void renamesAnnotatesAndDeletes();
    void keepsARunningSweepAndItsNote();
    void remembersFilesLayoutAndView();
    void forgetsAViewThatNoLongerFits();
    void followsTheDesktopsPalette();
    void givesEveryActionItsOwnKeys();

    // insight_tests.cpp
    void explainsEdgesAndFindings();
    void showsAnEdgesCountersAndTheRoofline();
    void ranksAndPinsAxes();
    void retreatsFromTooManyCells();
    void opensARandomSearchOnTheAxesThatFit();
    void switchesFiguresMetricsAndColours();
    void checksTheUsersRules();
    void measuresARulesPoint();
    void tellsASpikeFromLuck();
    void measuresImportedRowsWithACommand();
    void neverShowsTheMapBehindTheHeadline();

    // pairing_tests.cpp
    void comparesTwoPicksOfTheList();
    void comparesTwoFiles();
    void measuresTwoBuildsFromTheForm();
    void measuresAgainstAnotherSpecFromTheForm();
};
inline const bool registeredExploreTests = registerTests<ExploreTests>();

} // namespace plateau::test
