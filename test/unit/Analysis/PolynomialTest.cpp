#include "cudaclang/Analysis/Kernel/Polynomial.h"
#include "gtest/gtest.h"

using namespace cudaclang;

namespace {

const Polynomial X = Polynomial::of(0), N = Polynomial::of(1);

TEST(Polynomial, DifferencesCancel) {
  EXPECT_EQ(((X + 1) * N - X * N - N).asConstant(), 0);
  EXPECT_EQ((X + N) * (X - N), X * X - N * N);
}

TEST(Polynomial, DividesBySums) {
  auto [Quotient, Rest] = ((N + 2) * X * 4 + 7).divide(N + 2);
  EXPECT_EQ(Quotient, X * 4);
  EXPECT_EQ(Rest, Polynomial(7));
}

TEST(Polynomial, IsLinearOnlyInFirstPowers) {
  Polynomial P = X * N * N + 3;
  EXPECT_EQ(P.linearIn(0)->first, N * N);
  EXPECT_FALSE(P.linearIn(1));
}

TEST(Polynomial, OverflowIsContagious) {
  Polynomial Huge = X * Polynomial::MaxCoefficient * Polynomial::MaxCoefficient;
  EXPECT_FALSE(Huge.isValid());
  EXPECT_FALSE((Huge * 0 + 1).isValid());
  EXPECT_FALSE((Huge - Huge).isZero());
}

} // namespace
