/** The structure of a recipe: its checked layers, each after its inputs. */
@NullMarked
package dev.ventral.internal.graph;

import org.jspecify.annotations.NullMarked;
