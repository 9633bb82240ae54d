// Typesets formulas with KaTeX. Run after dist/katex.js (npm katex 0.16.47).
var formulas = Array.from({ length: 30 }, (_, i) => [
  String.raw`x_{${i}} = \frac{-b \pm \sqrt{b^2 - ${i}ac}}{2a}`,
  String.raw`\sum_{k=1}^{${i}} \binom{n}{k} \alpha^k \leq \int_0^\infty e^{-t^2}\,dt`,
  String.raw`\begin{pmatrix} ${i} & \cos\theta \\ \hat{y} & \mathbf{v} \end{pmatrix}`,
  String.raw`f(x) = \begin{cases} \log_{${i}} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}`,
  String.raw`\lim_{h \to 0} \left( \overline{z} + \underbrace{a + b}_{${i}} \right) \in \mathbb{R}`,
][i % 5]);
function work() { return formulas.map((formula, i) => katex.renderToString(formula, { displayMode: i % 2 === 0 })).join("\n"); }
