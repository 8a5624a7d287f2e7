package dev.ventral.internal.run;

import java.util.List;

/** Neighbouring items of a feed, the first of which has the given place in it. */
record Batch(long number, long first, List<FeedItem> items) {}
