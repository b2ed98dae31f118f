#pragma once

#include "tests/ui/fixture.h"

namespace plateau::test {

class CompareTests : public Fixture {
    Q_OBJECT

private Q_SLOTS:
    void comparisonMapsShareAScaleAndMuteNoise();
    void comparisonFitsEveryPage();
    void comparisonLinksHoverAndSelection();
    void comparisonOffersRemedies();
    void comparisonFollowsALiveSweepAndShowsItsCode();
    void comparisonReportsHaveFigures();
};
inline const bool registeredCompareTests = registerTests<CompareTests>();

} // namespace plateau::test
