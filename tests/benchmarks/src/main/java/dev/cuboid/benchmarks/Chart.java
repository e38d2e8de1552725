package dev.cuboid.benchmarks;

import java.util.List;
import java.util.Locale;

/** Draws how near Cuboid and its peer come to the limit in each row, as SVG. */
final class Chart {
  private static final int LABELS = 330;
  private static final int LIMIT = 400;
  private static final int WIDTH = LABELS + LIMIT + 130;
  private static final int TOP = 64;
  private static final int ROW = 26;
  private static final int BAR = 10;
  private static final String CUBOID = "#1f6feb";
  private static final String PEER = "#b0b7c0";

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  /** Rows that lack a peer or a limit are left out. */
  static String draw(String machine, List<Row> all) {
    List<Row> rows =
        all.stream().filter(row -> !Double.isNaN(row.peerSeconds() + row.limitSeconds())).toList();
    int bottom = TOP + rows.size() * ROW;
    Chart chart = new Chart();
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif'"
            + " font-size='11'>",
        WIDTH, bottom + ROW / 2);
    chart.add("<rect width='100%%' height='100%%' fill='white'/>");
    chart.text(10, 20, "start", "Speed as a share of the limit: Cuboid in blue, its peer in grey");
    chart.text(10, 36, "start", machine);
    chart.text(LABELS + LIMIT, TOP - 8, "middle", "limit");
    chart.add(
        "<path d='M%d %dV%d' stroke='#888' stroke-dasharray='3'/>",
        LABELS + LIMIT, TOP - 4, bottom);
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      int y = TOP + i * ROW;
      chart.text(LABELS - 8, y + BAR + 4, "end", row.work());
      chart.bar(y, row.limitSeconds() / row.seconds(), CUBOID, "");
      chart.bar(y + BAR + 1, row.limitSeconds() / row.peerSeconds(), PEER, " " + row.peer());
    }
    chart.add("</svg>");
    return chart.svg.toString();
  }

  private void bar(int y, double share, String colour, String name) {
    int length = (int) Math.round(Math.min(share, 1.1) * LIMIT);
    add("<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>", LABELS, y, length, BAR, colour);
    text(LABELS + length + 4, y + BAR - 1, "start", Math.round(100 * share) + "%" + name);
  }

  private void text(int x, int y, String anchor, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    add("<text x='%d' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, escaped);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
