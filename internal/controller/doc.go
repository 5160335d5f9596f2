// Package controller runs the operator: it fetches, plans, applies and reports.
package controller
