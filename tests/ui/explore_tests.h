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
    void ranksAndPinsAxes();
    void retreatsFromTooManyCells();
    void switchesFiguresMetricsAndColours();
    void checksTheUsersRules();
    void tellsASpikeFromLuck();
    void measuresImportedRowsWithACommand();
    void neverShowsTheMapBehindTheHeadline();

    // pairing_tests.cpp
    void comparesTwoPicksOfTheList();
    void comparesTwoFiles();
    void measuresTwoBuildsFromTheForm();
};
inline const bool registeredExploreTests = registerTests<ExploreTests>();

} // namespace plateau::test
